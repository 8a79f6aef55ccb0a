#pragma once

// Under win-or-loss, a loss is forced only if no play goes on for ever. A bound leaves out the very moves by
// which it could, such as one more night's sleep, so each of those must count as a loop.

#include <functional>

#include "checker/report.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// `check(world)`, but with no loss taken for forced where a move goes beyond the bound.
[[nodiscard]] Report check_up_to_bound(const World& world, const std::function<Report(const World&)>& check);

}  // namespace clew
