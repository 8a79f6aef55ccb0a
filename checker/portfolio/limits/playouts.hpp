#pragma once

// Random games of a world with all its limits. What one of them shows is real, whatever a check set aside.

#include <optional>
#include <vector>

#include "checker/report.hpp"
#include "checker/explain/warnings.hpp"
#include "support/budget.hpp"
#include "worlds/model/trace.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// The shortest among some thousands of games that ends in a win. Throws OutOfBudget, as do the others.
[[nodiscard]] std::optional<Trace> win_by_luck(const World& world, Budget& budget);
/// The same for one whose last move is `action`, after which there is none.
[[nodiscard]] std::optional<Trace> halt_by_luck(const World& world, ActionId action, Budget& budget);

/// `lock` again, with a trace from the shortest game that meets one of its causes.
[[nodiscard]] std::optional<Finding> lock_by_luck(const World& world, const Finding& lock, Budget& budget);

/// `lock` again, with `trace`, which ends in one of its causes.
[[nodiscard]] Finding lock_along(const World& world, const Finding& lock, const Trace& trace, Budget& budget);

/// If there are any, `feature` is met only where one of them takes a case that shows it.
[[nodiscard]] std::vector<ActionId> actions_showing(const World& world, FeatureId feature);

/// Adds to `met` those of `wanted` that are met along `trace`.
void note_features_along(const World& world, const Trace& trace, const std::vector<FeatureId>& wanted,
                         FeaturesMet& met);
/// The same for some hundreds of games.
void note_features_by_luck(const World& world, const std::vector<FeatureId>& wanted, FeaturesMet& met,
                           Budget& budget);

}  // namespace clew
