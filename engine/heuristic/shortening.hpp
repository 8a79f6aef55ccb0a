#pragma once

#include "engine/heuristic/planner.hpp"

namespace clew {

/// A route to `aim` that is no longer than `trace`, and leans no more on luck. It leaves out the errands that
/// turn out to be idle, and moves others to where they save walking. Throws OutOfBudget.
[[nodiscard]] Trace shortened(const Circuit& circuit, const State& from, const Aim& aim, Trace trace,
                              Budget& budget);

}  // namespace clew
