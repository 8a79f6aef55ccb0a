#pragma once

#include <string>
#include <vector>

#include "support/diagnostic.hpp"
#include "worlds/model/world.hpp"

namespace clew {

using FeaturesMet = IdVector<FeatureId, bool>;

/// Without a search: what this says is not met, never is. It may miss some.
[[nodiscard]] FeaturesMet features_possibly_met(const World& world);

/// Appends a warning for each feature that is not met.
void warn_of_unmet(const World& world, const FeaturesMet& met, Diagnostics& diagnostics);

/// Their ids, sorted.
[[nodiscard]] std::vector<std::string> rooms_unmet(const World& world, const FeaturesMet& met);

}  // namespace clew
