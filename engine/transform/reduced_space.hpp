#pragma once

#include <functional>
#include <memory>

#include "engine/state_space.hpp"
#include "engine/transform/reduction.hpp"

namespace clew {

/// Answers questions about `task` from the state space of its reduced task, which `solve` gives.
///
/// Counts are unknown, unless they are 0. A state counts as reachable if its stand-in is, so causes stay
/// true but may say more than they need to, and some features that are never met go unnoticed.
/// `task`, `reduction` and `budget` must outlive the result.
[[nodiscard]] std::unique_ptr<StateSpace> solve_reduced(
    const Task& task, const Reduction& reduction, Budget& budget,
    const std::function<std::unique_ptr<StateSpace>(const Task&)>& solve);

}  // namespace clew
