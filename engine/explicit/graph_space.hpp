#pragma once

#include "engine/explicit/explicit_search.hpp"

namespace clew {

/// A search that keeps the whole graph. Of `resources`, it uses only the checkpoint.
[[nodiscard]] std::unique_ptr<LayeredSearch> start_graph_search(const Task& task,
                                                                const SearchOptions& options,
                                                                const Resources& resources, Workers& workers,
                                                                Budget& budget);

}  // namespace clew
