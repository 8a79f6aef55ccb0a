#pragma once

#include <string>

#include "worlds/model/task.hpp"

namespace clew {

/// Sixteen hex digits that change with the rules, labels and goals, but not with the prose, layout or path.
[[nodiscard]] std::string fingerprint_of(const Task& task);

}  // namespace clew
