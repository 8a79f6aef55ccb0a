#pragma once

#include <vector>

#include "engine/explorer.hpp"
#include "engine/packed_model.hpp"
#include "graph/action_graph.hpp"

namespace clew {

struct Question {
  const Condition* condition;
  bool endings_count;
};

/// For each question, whether its condition holds in some state. One pass answers all of them, and it
/// ends as soon as each has been seen to hold.
[[nodiscard]] std::vector<bool> holds_somewhere(const PackedModel& packed, const StateSpace& space,
                                                const std::vector<Question>& questions, Sweeper& sweeper);

}  // namespace clew
