#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "graph/state_set.hpp"
#include "support/workers.hpp"

namespace clew {

/// Writes the states that each worker found to `out`, end to end, and roughly sorted if they are many.
///
/// Most moves lead to a nearby id. In order, a layer therefore walks through a StateSet instead of jumping
/// about in it, and each worker's stretch of the layer keeps to lines that no other core is marking.
void merge_frontier(const std::vector<std::span<const StateId>>& found, std::size_t id_limit, StateId* out,
                    Workers& workers);

}  // namespace clew
