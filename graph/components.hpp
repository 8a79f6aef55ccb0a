#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace clew {

/// Edges between nodes that are numbered from 0.
using Links = std::vector<std::pair<std::size_t, std::size_t>>;

/// For each of `nodes`, the number of its strongly connected component: two nodes share one if each leads
/// to the other. An edge between components is a move that can never be undone.
[[nodiscard]] std::vector<std::size_t> components(std::size_t nodes, const Links& edges);

/// The nodes between `start` and `goal` that every path from one to the other passes.
[[nodiscard]] std::vector<std::size_t> dominators_of(std::size_t nodes, const Links& edges, std::size_t start,
                                                     std::size_t goal);

/// The fewest edges with the same paths, sorted. `edges` must have no cycle.
[[nodiscard]] Links transitive_reduction(std::size_t nodes, const Links& edges);

}  // namespace clew
