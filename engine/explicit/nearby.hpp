#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/explicit/explorer.hpp"
#include "worlds/model/trace.hpp"

namespace clew {

/// The choice that edge `position` of a row stands for, given the actions of the whole row.
[[nodiscard]] Choice choice_at(const std::vector<ActionId>& actions, std::size_t position);

/// The edges of single states, with their labels. Rows are found by position and not by id, so these are
/// made again. For one thread.
class Neighbours {
 public:
  struct Edge {
    Choice choice;
    std::optional<StateId> to;  ///< Missing only if the search never got there.
  };

  Neighbours(const SuccessorGenerator& generator, const StateGraph& space)
      : generator_(generator), space_(space), key_(space.cells) {}

  /// In the order of the state's row. Valid until the next call.
  const std::vector<Edge>& of(StateId state);

 private:
  const SuccessorGenerator& generator_;
  const StateGraph& space_;
  KeyReader key_;
  std::vector<ActionId> actions_;
  std::vector<Word> targets_;
  std::vector<Word> target_;
  std::vector<Edge> edges_;
};

}  // namespace clew
