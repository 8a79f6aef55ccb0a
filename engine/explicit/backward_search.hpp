#pragma once

#include "engine/explicit/explorer.hpp"
#include "engine/successor/successor_generator.hpp"
#include "graph/state_set.hpp"

namespace clew {

/// Adds to `marked` the states that lead to it, by undoing rules and not by reading the graph. So it costs in
/// proportion to what it finds, which in a world of traps is a sliver of the whole. It gives up past
/// `most_states` and returns false; what it has added is still right. `space` must be complete.
bool search_backward(const SuccessorGenerator& generator, const StateGraph& space, StateSet& marked,
                     std::size_t most_states, Budget& budget);

}  // namespace clew
