#pragma once

#include "engine/explicit/explorer.hpp"

namespace clew {

/// What the states that were seen have in common, and what they cost. `values` are those that they have.
[[nodiscard]] Census take_census(const SuccessorGenerator& generator, const StateGraph& space,
                                 ValueSets values);

}  // namespace clew
