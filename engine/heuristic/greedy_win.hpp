#pragma once

#include <optional>

#include "support/budget.hpp"
#include "worlds/model/trace.hpp"

namespace clew {

/// For a world too large to search: some win, if always trying the most promising state finds one soon.
/// Throws OutOfBudget.
[[nodiscard]] std::optional<Trace> find_any_win(const Task& task, Budget& budget);

}  // namespace clew
