#pragma once

#include <cstdint>
#include <vector>

#include "engine/explicit/explorer.hpp"
#include "engine/successor/successor_generator.hpp"
#include "graph/action_graph.hpp"
#include "worlds/model/trace.hpp"

namespace clew {

struct FatalEdge {
  Choice choice;
  StateId from;
  StateId to;
  std::uint32_t depth;
};

/// Every edge that leaves `not_stuck`, sorted by action, then depth. Rows have no labels, so the states
/// that have such an edge are expanded again. No state above `stuck_depth` is outside `not_stuck`.
[[nodiscard]] std::vector<FatalEdge> fatal_edges(const SuccessorGenerator& generator, const StateGraph& space,
                                                 const StateSet& not_stuck, std::size_t stuck_depth,
                                                 Sweeper& sweeper);

}  // namespace clew
