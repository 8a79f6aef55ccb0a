#pragma once

// What the states that were seen have in common. None of this runs unless it is asked for.

#include "engine/explicit/explorer.hpp"
#include "engine/state_space.hpp"

namespace clew {

/// Every value that a variable has in some state.
[[nodiscard]] ValueSets values_in_states(const SuccessorGenerator& generator, const StateGraph& space,
                                         Sweeper& sweeper);

[[nodiscard]] Census take_census(const SuccessorGenerator& generator, const StateGraph& space,
                                 Workers& workers);

}  // namespace clew
