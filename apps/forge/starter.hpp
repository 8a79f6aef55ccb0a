#pragma once

// The worlds that `clew new` writes.

#include <string>
#include <vector>

#include "support/output_file.hpp"

namespace clew::forge {

struct Starter {
  std::string format;
  std::string path;  ///< Of its file or its folder.
  std::string title;
  std::vector<NewFile> files;
};

/// With an id and a title made from `name`. If `format` is empty, the end of `name` tells it, or it is
/// the first in the table. Throws OutputError if `name` is no name, or is at odds with `format`.
[[nodiscard]] Starter starter_for(const std::string& name, const std::string& format);

}  // namespace clew::forge
