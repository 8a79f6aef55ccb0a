#include "reports/graphviz.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <memory>
#include <optional>
#include <system_error>
#include <thread>

#include "support/descriptor.hpp"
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

/// A run of `dot`, which ends with this object or this thread, however that ends.
class DotProcess {
 public:
  static constexpr int kCannotRun = 127;

  DotProcess(int input, int output, const std::string& format) {
    std::string program = "dot";
    std::string option = "-T" + format;
    const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
    const pid_t parent = getpid();
    std::array<int, 2> ends{-1, -1};
    const bool has_pipe = pipe2(ends.data(), O_CLOEXEC) == 0;
    const Descriptor from_child(ends[0]);
    Descriptor to_parent(ends[1]);
    id_ = has_pipe ? fork() : -1;
    if (id_ < 0)
      throw OutputError("cannot start Graphviz's 'dot': " + std::generic_category().message(errno));
    if (id_ == 0) {
      // In a group of its own it gets no Ctrl-C, at which it would write half a picture and claim success.
      if (setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
          dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0) {
        execvp(arguments[0], arguments.data());
      }
      _exit(kCannotRun);
    }
    // The pipe closes when the child becomes `dot`. Until then it seems to hold all of this process's memory.
    to_parent = Descriptor();
    for (char none = 0; read(from_child.number(), &none, 1) < 0 && errno == EINTR;) continue;
  }
  DotProcess(const DotProcess&) = delete;
  DotProcess& operator=(const DotProcess&) = delete;
  ~DotProcess() {
    if (has_ended_) return;
    (void)kill(-id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  /// Nothing while it runs.
  std::optional<int> status() {
    int status = 0;
    const pid_t ended = waitpid(id_, &status, WNOHANG);
    has_ended_ = ended != 0;
    if (ended < 0) throw OutputError("lost track of Graphviz's 'dot'");
    return has_ended_ ? std::optional(status) : std::nullopt;
  }

  /// Less the pages of its libraries, which the machine shares.
  [[nodiscard]] std::uint64_t own_bytes() const {
    std::uint64_t mapped = 0;
    std::uint64_t resident = 0;
    std::uint64_t shared = 0;
    std::ifstream(fmt::format("/proc/{}/statm", id_)) >> mapped >> resident >> shared;
    return (resident - shared) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  }

 private:
  pid_t id_ = 0;
  bool has_ended_ = false;
};

void run_dot(std::FILE* input, std::FILE* output, const std::string& format, Budget& budget) {
  constexpr std::chrono::milliseconds kPause(2);
  budget.require();
  DotProcess dot(fileno(input), fileno(output), format);
  std::optional<int> status;
  while (!(status = dot.status())) {
    budget.require(dot.own_bytes());
    std::this_thread::sleep_for(kPause);
  }
  if (WIFEXITED(*status) && WEXITSTATUS(*status) == DotProcess::kCannotRun) {
    throw OutputError(
        "cannot run Graphviz's 'dot'. Install it (apt install graphviz); only .dot, .graphml and .json maps "
        "can be made without it");
  }
  if (*status != 0) throw OutputError("Graphviz's 'dot' failed");
}

}  // namespace

std::string render_with_graphviz(std::string_view dot_source, const std::string& format, Budget& budget) {
  const File input = scratch_file();
  const File output = scratch_file();
  if (std::fwrite(dot_source.data(), 1, dot_source.size(), input.get()) != dot_source.size() ||
      std::fflush(input.get()) != 0) {
    throw OutputError("cannot write a temporary file: " + std::generic_category().message(errno));
  }
  std::rewind(input.get());
  run_dot(input.get(), output.get(), format, budget);
  std::rewind(output.get());
  std::string rendered;
  std::array<char, 1 << 16> buffer{};
  for (std::size_t got = 0; (got = std::fread(buffer.data(), 1, buffer.size(), output.get())) > 0;) {
    rendered.append(buffer.data(), got);
  }
  if (format == "png" && rendered.size() > kEndOfPngHeader) rendered.insert(kEndOfPngHeader, kPngSignature);
  if (const auto end = rendered.rfind("startxref"); format == "pdf" && end != std::string::npos)
    rendered.insert(end, kPdfSignature);
  return rendered;
}

}  // namespace clew
