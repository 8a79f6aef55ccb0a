#include "support/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>

namespace clew {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int error) {
  throw OutputError(fmt::format("cannot write {}: {}", path == "-" ? "to standard output" : "'" + path + "'",
                                std::generic_category().message(error)));
}

// Returns an errno.
int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

int write_stream(const std::string& path, std::string_view bytes) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int error = write_all(descriptor, bytes);
  close(descriptor);
  return error;
}

int replace_file(const fs::path& target, std::string_view bytes) {
  const fs::path draft = target.parent_path() / fmt::format(".clew-{:08x}.tmp", std::random_device()());
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return errno;
  if (struct stat old{}; stat(target.c_str(), &old) == 0) fchmod(descriptor, old.st_mode & 0777);
  int error = write_all(descriptor, bytes);
  if (error == 0 && fsync(descriptor) != 0) error = errno;
  if (close(descriptor) != 0 && error == 0) error = errno;
  if (error == 0 && rename(draft.c_str(), target.c_str()) != 0) error = errno;
  if (error != 0) unlink(draft.c_str());
  return error;
}

}  // namespace

// The name of an open descriptor may lead to a plain file, which the shell holds open: that must stay.
bool is_stream(const std::string& path) {
  struct stat status {};
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/") ||
         (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

std::string resolved_path(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  // The library would stop at a link to a file that is not there yet.
  for (int links = 0; links < kMostLinks && fs::is_symlink(target, error); ++links)
    target = target.parent_path() / fs::read_symlink(target, error);
  target = fs::weakly_canonical(target, error);
  return error ? path : target.string();
}

void require_writable(const std::string& path) {
  if (path == "-" || is_stream(path)) return;
  const fs::path target = resolved_path(path);
  std::error_code ignored;
  if (fs::is_directory(target, ignored)) fail(path, EISDIR);
  if (access(target.parent_path().c_str(), W_OK | X_OK) != 0) fail(path, errno);
  if (fs::exists(target, ignored) && access(target.c_str(), W_OK) != 0) fail(path, errno);
}

void write_whole(const std::string& path, std::string_view bytes) {
  const int error = path == "-"       ? write_all(STDOUT_FILENO, bytes)
                    : is_stream(path) ? write_stream(path, bytes)
                                      : replace_file(resolved_path(path), bytes);
  if (error != 0) fail(path, error);
}

}  // namespace clew
