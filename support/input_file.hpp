#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "support/budget.hpp"

namespace clew {

/// Appends the file at `path` to `bytes`; "-" is standard input. Returns an errno, or 0. A file or a stream
/// of more than `most` bytes gives EFBIG. With a budget it throws OutOfBudget, also while it waits for a pipe
/// that has nothing to say.
[[nodiscard]] int read_whole_file(const std::string& path, std::size_t most, Budget* budget,
                                  std::string& bytes);

/// Changes whenever a file is saved, in whatever way. All zero for one that is missing.
using FileStamp = std::array<std::int64_t, 4>;
[[nodiscard]] FileStamp stamp_of_file(const std::string& path);

}  // namespace clew
