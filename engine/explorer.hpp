#pragma once

#include "engine/packed_model.hpp"
#include "engine/state_table.hpp"
#include "graph/action_graph.hpp"
#include "graph/state_set.hpp"
#include "support/budget.hpp"
#include "support/workers.hpp"

namespace clew {

struct StateSpace {
  KeyArray keys;
  ActionGraph graph;
  /// Endings among the states that were expanded.
  StateSet won;
  StateSet lost;
  /// Whether every state was expanded. If not, the last two layers may hold some that were not.
  bool complete = false;

  [[nodiscard]] bool is_ending(StateId id) const { return won.contains(id) || lost.contains(id); }
};

enum class Until { exhausted, first_win };

/// Breadth-first search from the model's start, a layer at a time, on all workers. It stops early if the
/// budget runs out, and then returns what it has.
[[nodiscard]] StateSpace explore(const PackedModel& packed, Until until, Workers& workers, Budget& budget);

}  // namespace clew
