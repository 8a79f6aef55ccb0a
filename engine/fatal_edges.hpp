#pragma once

#include <cstdint>
#include <vector>

#include "engine/explorer.hpp"
#include "engine/packed_model.hpp"
#include "graph/action_graph.hpp"
#include "worlds/trace.hpp"

namespace clew {

struct FatalEdge {
  Choice choice;
  StateId from;
  StateId to;
  std::uint32_t depth;
};

/// Every edge that leaves `not_stuck`, sorted by action, then depth. Rows have no labels, so the states
/// that have such an edge are expanded again.
[[nodiscard]] std::vector<FatalEdge> fatal_edges(const PackedModel& packed, const StateSpace& space,
                                                 const StateSet& not_stuck, Sweeper& sweeper);

/// The choice that edge `position` of a row stands for, given the actions of the whole row.
[[nodiscard]] Choice choice_at(const std::vector<ActionId>& actions, std::size_t position);

}  // namespace clew
