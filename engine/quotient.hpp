#pragma once

#include <vector>

#include "engine/explorer.hpp"
#include "engine/solution.hpp"

namespace clew {

/// Solution::quotient for a complete state space. `not_stuck` is null if the world names no win.
[[nodiscard]] Quotient quotient_of(const PackedModel& packed, const StateSpace& space,
                                   const StateSet* not_stuck, const std::vector<Condition>& groups,
                                   bool with_links, Sweeper& sweeper);

}  // namespace clew
