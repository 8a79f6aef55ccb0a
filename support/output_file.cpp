#include "support/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>

#include "support/descriptor.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, int error) {
  throw OutputError(fmt::format("cannot write {}: {}", path == "-" ? "to standard output" : "'" + path + "'",
                                std::generic_category().message(error)));
}

// These return an errno, or 0.

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

int write_stream(const std::string& path, std::string_view bytes) {
  const Descriptor stream(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  return stream.is_open() ? write_all(stream.number(), bytes) : stream.error();
}

/// It gets the permissions of the file `like`, if there is one.
int write_new_file(const fs::path& path, std::string_view bytes, const fs::path& like = {}) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return errno;
  if (struct stat old{}; stat(like.c_str(), &old) == 0) fchmod(descriptor, old.st_mode & 0777);
  int error = write_all(descriptor, bytes);
  if (error == 0 && fsync(descriptor) != 0) error = errno;
  if (close(descriptor) != 0 && error == 0) error = errno;
  if (error != 0) unlink(path.c_str());
  return error;
}

fs::path temporary_beside(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / fmt::format(".clew-{:08x}{:08x}.tmp", random(), random());
}

int replace_file(const fs::path& target, std::string_view bytes) {
  const fs::path temporary = temporary_beside(target);
  if (const int error = write_new_file(temporary, bytes, target)) return error;
  const int error = rename(temporary.c_str(), target.c_str()) == 0 ? 0 : errno;
  if (error != 0) unlink(temporary.c_str());
  return error;
}

int move_if_free(const fs::path& temporary, const fs::path& target, bool is_folder) {
  if (renameat2(AT_FDCWD, temporary.c_str(), AT_FDCWD, target.c_str(), RENAME_NOREPLACE) == 0) return 0;
  if (errno != EINVAL && errno != ENOSYS) return errno;
  // Some file systems, such as NFS, lack that. These calls too fail if the name is taken.
  if (!is_folder) return link(temporary.c_str(), target.c_str()) == 0 ? 0 : errno;
  if (mkdir(target.c_str(), 0777) != 0) return errno;
  if (rename(temporary.c_str(), target.c_str()) == 0) return 0;
  const int error = errno;
  rmdir(target.c_str());
  return error;
}

/// Adds those that it makes to `made`, the deepest first.
int make_folders(const fs::path& path, std::vector<fs::path>& made) {
  fs::path folder;
  for (const fs::path& part : path) {
    folder /= part;
    if (mkdir(folder.c_str(), 0777) == 0) {
      made.insert(made.begin(), folder);
    } else if (const int error = errno; error != EEXIST && access(folder.c_str(), F_OK) != 0) {
      return error;
    }
  }
  return 0;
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

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code ignored;
  return fs::is_regular_file(one, ignored) && fs::equivalent(one, other, ignored);
}

bool is_writable_folder(const std::string& path) {
  return !path.empty() && access((path + "/.").c_str(), W_OK | X_OK) == 0;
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

void create_whole(const std::string& path, const std::vector<NewFile>& files) {
  const fs::path temporary = temporary_beside(path);
  std::vector<fs::path> made;
  struct stat status {};
  int error = lstat(path.c_str(), &status) == 0 ? EEXIST : 0;
  for (const NewFile& file : files) {
    const fs::path place = file.place.empty() ? temporary : temporary / file.place;
    if (error == 0) error = make_folders(place.parent_path(), made);
    if (error == 0) error = write_new_file(place, file.text);
  }
  if (error == 0) error = move_if_free(temporary, path, !files.front().place.empty());
  std::error_code ignored;
  fs::remove_all(temporary, ignored);
  if (error == 0) return;
  for (const fs::path& folder : made) rmdir(folder.c_str());
  if (error == EEXIST)
    throw OutputError(fmt::format("{} already exists, and is left as it is", in_quotes(path)));
  throw OutputError(
      fmt::format("cannot create {}: {}", in_quotes(path), std::generic_category().message(error)));
}

}  // namespace clew
