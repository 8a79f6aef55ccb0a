#pragma once

// Of several shortest paths, these choose the one that takes the earliest edge of each row. Rows are in
// the order of the model's actions, so the choice depends on no id, and on no thread count.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "graph/action_graph.hpp"
#include "graph/state_set.hpp"

namespace clew {

/// For each move, which edge of the state's row it takes.
using Path = std::vector<std::uint32_t>;

/// The first layer that holds a state of `set` or, with `members` false, one outside it.
[[nodiscard]] std::optional<std::size_t> least_depth(const ActionGraph& graph, const StateSet& set,
                                                     bool members);

/// A shortest path from the start to a state of `targets` in layer `depth`, which must hold one.
/// No parent is stored, so this reads the rows of every layer above.
[[nodiscard]] Path path_from_start(const ActionGraph& graph, const StateSet& targets, std::size_t depth,
                                   Sweeper& sweeper);

/// A shortest path from `from` into `goals` through states of `within`; nothing if there is none among
/// the `max_states` nearest.
[[nodiscard]] std::optional<Path> path_nearby(const ActionGraph& graph, StateId from, const StateSet& goals,
                                              const StateSet& within, std::size_t max_states);

}  // namespace clew
