#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clew {

/// Output could not be made or written. The message is for the user.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Whether `path` is a pipe, a device or an open descriptor, which writing adds to and does not replace.
[[nodiscard]] bool is_stream(const std::string& path);

/// The file that writing `path` would make or replace, with every symbolic link followed.
[[nodiscard]] std::string resolved_path(const std::string& path);

/// Whether both name one regular file.
[[nodiscard]] bool is_same_file(const std::string& one, const std::string& other);

[[nodiscard]] bool is_writable_folder(const std::string& path);

/// Throws OutputError if writing `path` is bound to fail, so that a long run is not wasted.
void require_writable(const std::string& path);

/// Replaces `path` with `bytes`, whole or not at all; "-" is standard output. Throws OutputError.
/// A symbolic link is followed, and a pipe or device is written in place.
void write_whole(const std::string& path, std::string_view bytes);

struct NewFile {
  std::string place;  ///< Within a folder; empty for a file that stands alone.
  std::string text;
};

/// Makes the file or the folder `path`, and the folders above it, whole or not at all. Throws OutputError if
/// anything has that name, even a link that leads nowhere, or takes it meanwhile.
void create_whole(const std::string& path, const std::vector<NewFile>& files);

}  // namespace clew
