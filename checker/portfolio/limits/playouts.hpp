#pragma once

// Random games of a world with all its limits. What one of them shows is real, whatever a check set aside.

#include <optional>
#include <vector>

#include "checker/verdict/claims.hpp"
#include "support/budget.hpp"
#include "worlds/model/trace.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// The shortest among some thousands of games that ends in a win. Throws OutOfBudget, as do the others.
[[nodiscard]] std::optional<Trace> win_by_luck(const World& world, Budget& budget);
/// The same for one whose last move is `action`, after which there is none.
[[nodiscard]] std::optional<Trace> halt_by_luck(const World& world, ActionId action, Budget& budget);
/// The same for one that meets one of `causes`.
[[nodiscard]] std::optional<Trace> trap_by_luck(const World& world, const std::vector<Condition>& causes,
                                                Budget& budget);

/// If there are any, `feature` is met only where one of them takes a case that shows it.
[[nodiscard]] std::vector<ActionId> actions_showing(const World& world, FeatureId feature);

/// Adds to `met` those of `wanted` that are met along `trace`.
void note_features_along(const World& world, const Trace& trace, const std::vector<FeatureId>& wanted,
                         FeaturesMet& met);
/// The same for some hundreds of games.
void note_features_by_luck(const World& world, const std::vector<FeatureId>& wanted, FeaturesMet& met,
                           Budget& budget);

}  // namespace clew
