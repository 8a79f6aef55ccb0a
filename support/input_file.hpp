#pragma once

#include <cstddef>
#include <string>

#include "support/budget.hpp"

namespace clew {

/// Appends the file at `path` to `bytes`; "-" is standard input. Returns an errno, or 0. A file or a stream
/// of more than `most` bytes gives EFBIG. With a budget it throws OutOfBudget, also while it waits for a pipe
/// that has nothing to say.
[[nodiscard]] int read_whole_file(const std::string& path, std::size_t most, Budget* budget,
                                  std::string& bytes);

}  // namespace clew
