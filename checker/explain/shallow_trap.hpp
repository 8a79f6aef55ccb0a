#pragma once

#include <optional>

#include "checker/explain/cause.hpp"
#include "checker/report.hpp"
#include "support/budget.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// For a world too large to search: the nearest move, among the first few thousand states, after which
/// the player is evidently stuck. The stuck region may be of any size, since it is never entered.
/// The start must not be hopeless. Throws OutOfBudget.
[[nodiscard]] std::optional<Finding> find_shallow_trap(const World& world, Requirement requirement,
                                                       const CauseFinder& causes, Budget& budget);

}  // namespace clew
