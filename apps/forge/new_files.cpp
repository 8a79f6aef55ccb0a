#include "apps/forge/new_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::forge {
namespace creating {
namespace {

namespace fs = std::filesystem;

/// Returns an errno.
int write_draft(const fs::path& path, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), "wxe");
  if (file == nullptr) return errno;
  const bool is_whole =
      std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
  const int error = is_whole && fsync(fileno(file)) == 0 ? 0 : errno;
  return std::fclose(file) != 0 && error == 0 ? errno : error;
}

/// Returns an errno.
int move_if_free(const fs::path& draft, const fs::path& target, bool is_folder) {
  if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, target.c_str(), RENAME_NOREPLACE) == 0) return 0;
  if (errno != EINVAL && errno != ENOSYS) return errno;
  // Some file systems, such as NFS, lack that. These calls too fail if the name is taken.
  if (!is_folder) return link(draft.c_str(), target.c_str()) == 0 ? 0 : errno;
  if (mkdir(target.c_str(), 0777) != 0) return errno;
  if (rename(draft.c_str(), target.c_str()) == 0) return 0;
  const int error = errno;
  rmdir(target.c_str());
  return error;
}

/// A private folder beside the target. It goes with this, as do the folders made for it that are still empty.
class Workbench {
 public:
  Workbench() = default;
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;
  ~Workbench() {
    if (std::error_code ignored; !path_.empty()) fs::remove_all(path_, ignored);
    for (auto folder = made_.rbegin(); folder != made_.rend(); ++folder) rmdir(folder->c_str());
  }

  /// Returns an errno.
  int open_in(const fs::path& parent) {
    fs::path folder;
    for (const fs::path& part : parent) {
      folder /= part;
      if (mkdir(folder.c_str(), 0777) == 0) {
        made_.push_back(folder);
      } else if (const int error = errno; error != EEXIST && access(folder.c_str(), F_OK) != 0) {
        return error;
      }
    }
    std::string name = parent / ".clew-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) return errno;
    path_ = name;
    return 0;
  }

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  std::vector<fs::path> made_;
};

}  // namespace
}  // namespace creating

void create_whole(const std::string& path, const std::vector<NewFile>& files) {
  const auto require = [&](int error) {
    if (error == EEXIST)
      throw OutputError(fmt::format("{} already exists, and is left as it is", in_quotes(path)));
    if (error != 0)
      throw OutputError(
          fmt::format("cannot create {}: {}", in_quotes(path), std::generic_category().message(error)));
  };
  if (struct stat status{}; lstat(path.c_str(), &status) == 0) require(EEXIST);
  creating::Workbench bench;
  require(bench.open_in(std::filesystem::path(path).parent_path()));
  const std::filesystem::path draft = bench.path() / "draft";
  for (const NewFile& file : files) {
    const std::filesystem::path place = file.place.empty() ? draft : draft / file.place;
    std::error_code error;
    std::filesystem::create_directories(place.parent_path(), error);
    require(error.value());
    require(creating::write_draft(place, file.text));
  }
  require(creating::move_if_free(draft, path, !files.front().place.empty()));
}

}  // namespace clew::forge
