#pragma once

#include <memory>

#include "engine/explicit/explorer.hpp"
#include "engine/state_space.hpp"

namespace clew {

/// Visits every reachable state and keeps the whole action graph. `task`, `workers` and `budget` must
/// outlive the solution.
[[nodiscard]] std::unique_ptr<Solution> solve_explicitly(const Task& task, const SearchOptions& options,
                                                         Workers& workers, Budget& budget);

}  // namespace clew
