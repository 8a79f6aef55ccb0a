#pragma once

#include "engine/explorer.hpp"
#include "engine/packed_model.hpp"
#include "engine/solution.hpp"
#include "graph/action_graph.hpp"

namespace clew {

/// Solution::audit for a state space: the interpreter must give the same moves twice running, and those
/// must be the row that the graph holds, key for key.
[[nodiscard]] Audit audit(const PackedModel& packed, const StateSpace& space, bool whole, Sweeper& sweeper);

}  // namespace clew
