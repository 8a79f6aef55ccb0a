#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "worlds/source/source_file.hpp"

namespace clew {

/// Puts `text` in place of `span`, which may be empty.
struct Edit {
  Span span;
  std::string text;
};

/// The file's text after `edits`, which must not overlap. Those at one place apply in order.
[[nodiscard]] std::string edited(const SourceFile& file, std::vector<Edit> edits);

/// The same change as a unified diff, for `git apply` or `patch -p1`. It names the file from the current
/// folder. Both refuse a file outside that, which is better than patching another of the same name.
[[nodiscard]] std::string unified_diff(const SourceFile& file, std::vector<Edit> edits);

/// What a diff says of one file.
struct FileDiff {
  std::string_view header;  ///< The two lines that name it.
  std::string_view hunks;
};

/// Takes apart results of unified_diff() that were joined.
[[nodiscard]] std::vector<FileDiff> files_of_diff(std::string_view diff);

}  // namespace clew
