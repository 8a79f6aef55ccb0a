#pragma once

#include "engine/explicit/explorer.hpp"
#include "engine/state_space.hpp"
#include "engine/successor/successor_generator.hpp"
#include "graph/action_graph.hpp"

namespace clew {

/// How many states an audit covers unless it is asked for all. It is the same for every engine.
[[nodiscard]] std::uint64_t audit_sample_size(const Task& task, std::uint64_t states);

/// Solution::audit for a state space: the interpreter must give the same moves twice running, and those
/// must be the row that the graph holds, key for key.
[[nodiscard]] Audit audit(const SuccessorGenerator& generator, const StateGraph& space, bool whole,
                          Sweeper& sweeper);

}  // namespace clew
