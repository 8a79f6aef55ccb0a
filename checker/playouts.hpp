#pragma once

// Random games of a world with all its limits. What one of them shows is real, whatever a check set aside.

#include <optional>
#include <vector>

#include "checker/warnings.hpp"
#include "reports/report.hpp"
#include "support/budget.hpp"
#include "worlds/trace.hpp"

namespace clew {

/// The shortest among some thousands of games that ends in a win. Throws OutOfBudget, as do the others.
[[nodiscard]] std::optional<Trace> win_by_luck(const Model& world, Budget& budget);
/// The same for one whose last move is `action`, after which there is none.
[[nodiscard]] std::optional<Trace> halt_by_luck(const Model& world, ActionId action, Budget& budget);

/// `lock` again, with a trace from the shortest game that meets one of its causes.
[[nodiscard]] std::optional<Finding> lock_by_luck(const Model& world, const Finding& lock, Budget& budget);

/// Those of `wanted` that are met along `trace`, or in some hundreds of games.
[[nodiscard]] FeaturesMet features_witnessed(const Model& world, const FeaturesMet& wanted,
                                             const Trace& trace, Budget& budget);

}  // namespace clew
