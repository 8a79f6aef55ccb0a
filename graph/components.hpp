#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace clew {

/// For each of `nodes`, the number of its strongly connected component: two nodes share one if each leads
/// to the other. An edge between components is a move that can never be undone.
[[nodiscard]] std::vector<std::size_t> components(
    std::size_t nodes, const std::vector<std::pair<std::size_t, std::size_t>>& edges);

}  // namespace clew
