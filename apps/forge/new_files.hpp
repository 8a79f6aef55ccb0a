#pragma once

#include <string>
#include <vector>

namespace clew::forge {

struct NewFile {
  std::string place;  ///< Within a folder; empty for a file that stands alone.
  std::string text;
};

/// Makes the file or the folder `path`, and the folders above it, whole or not at all. Throws OutputError if
/// anything has that name, even a link that leads nowhere, or takes it meanwhile.
void create_whole(const std::string& path, const std::vector<NewFile>& files);

}  // namespace clew::forge
