#pragma once

#include <string>
#include <vector>

#include "checker/verdict/claims.hpp"
#include "worlds/model/value_sets.hpp"
#include "worlds/world.hpp"

namespace clew {

/// The check that asks for `feature`, or null.
[[nodiscard]] const OwnCheck* own_check_of(const World& world, FeatureId feature);

/// What this says is not met, never is in a state within `possible`. It may miss some.
[[nodiscard]] FeaturesMet features_within(const World& world, const ValueSets& possible);

/// Appends a warning for each feature that is not met.
void warn_of_unmet(const World& world, const FeaturesMet& met, Diagnostics& diagnostics);

/// Their ids, sorted.
[[nodiscard]] std::vector<std::string> rooms_unmet(const World& world, const FeaturesMet& met);

}  // namespace clew
