#include "reports/graphviz.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "support/output_file.hpp"

namespace clew {
namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// Nameless files, not pipes: neither side can block the other, and nothing is left behind.
File scratch_file() {
  File file(std::tmpfile(), std::fclose);
  if (!file) throw OutputError("cannot make a temporary file: " + std::generic_category().message(errno));
  return file;
}

void run_dot(std::FILE* input, std::FILE* output, const std::string& format) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  std::string program = "dot";
  std::string option = "-T" + format;
  std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
  pid_t child = 0;
  const int error = posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw OutputError(
        "cannot run Graphviz's 'dot': " + std::generic_category().message(error) +
        ". Install it (apt install graphviz); only .dot, .graphml and .json maps can be made without it");
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw OutputError("lost track of Graphviz's 'dot'");
  }
  if (status != 0) throw OutputError("Graphviz's 'dot' failed");
}

}  // namespace

std::string render_with_graphviz(std::string_view dot_source, const std::string& format) {
  const File input = scratch_file();
  const File output = scratch_file();
  if (std::fwrite(dot_source.data(), 1, dot_source.size(), input.get()) != dot_source.size() ||
      std::fflush(input.get()) != 0) {
    throw OutputError("cannot write a temporary file: " + std::generic_category().message(errno));
  }
  std::rewind(input.get());
  run_dot(input.get(), output.get(), format);
  std::rewind(output.get());
  std::string rendered;
  std::array<char, 1 << 16> buffer{};
  for (std::size_t got = 0; (got = std::fread(buffer.data(), 1, buffer.size(), output.get())) > 0;) {
    rendered.append(buffer.data(), got);
  }
  return rendered;
}

}  // namespace clew
