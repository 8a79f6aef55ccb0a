#pragma once

#include "support/budget.hpp"
#include "worlds/model/task.hpp"

namespace clew {

/// How many states `task` has at least, by a moment's work on diagrams. It is SearchOptions::least_states.
[[nodiscard]] double least_states(const Task& task, const Budget& budget);

}  // namespace clew
