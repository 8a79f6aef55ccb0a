#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "engine/explicit/cells.hpp"
#include "engine/state_space.hpp"
#include "engine/successor/successor_generator.hpp"
#include "graph/action_graph.hpp"
#include "graph/state_set.hpp"
#include "support/budget.hpp"
#include "support/workers.hpp"

namespace clew {

struct StateSpace {
  StateSpace(std::vector<Word> start, unsigned low_bits) : cells(std::move(start), low_bits) {}

  Cells cells;
  ActionGraph graph;
  StateSet seen;
  /// Endings among the states that were expanded.
  StateSet won;
  StateSet lost;
  std::optional<std::size_t> win_depth;
  /// Whether every state was expanded. If not, none of the last layer was.
  bool complete = false;
  Extent extent;      ///< It counts what a layer that was cut short had found, which the graph leaves out.
  ActionTally tally;  ///< Empty unless it was asked for.

  [[nodiscard]] bool is_ending(StateId id) const { return won.contains(id) || lost.contains(id); }
};

enum class Until { exhausted, first_win };

struct SearchOptions {
  Until until = Until::exhausted;
  bool tally_actions = false;
  /// Called between layers, with what is known so far. It may throw, to give the search up.
  std::function<void(const Extent&)> between_layers;
  /// Called between layers too, and by Solution::save(), which `insists`.
  std::function<void(const SuccessorGenerator&, const StateSpace&, bool insists)> keep;
};

/// Breadth-first search from the model's start, a layer at a time, on all workers. It stops early if the
/// budget runs out, and then returns what it has.
[[nodiscard]] std::unique_ptr<StateSpace> explore(const SuccessorGenerator& packed,
                                                  const SearchOptions& options, Workers& workers,
                                                  Budget& budget);

}  // namespace clew
