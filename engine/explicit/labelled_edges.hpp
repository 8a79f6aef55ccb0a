#pragma once

#include <vector>

#include "engine/successor/successor_generator.hpp"
#include "worlds/model/trace.hpp"

namespace clew {

/// An edge between two keys, which it does not own.
struct EdgeView {
  Choice choice;
  const Word* from;
  const Word* to;
  std::uint32_t depth = 0;  ///< Of `from`, where that is known.
};

/// No search keeps the labels of edges, so this makes them again. For one thread.
class LabelledEdges {
 public:
  explicit LabelledEdges(const SuccessorGenerator& generator) : generator_(generator) {}

  /// In the order of the state's row. Valid until the next call.
  const std::vector<EdgeView>& from(const Word* key) {
    generator_.expand_labelled(key, actions_, targets_);
    edges_.clear();
    for (std::size_t edge = 0; edge < actions_.size(); ++edge) {
      const bool is_further_result = edge > 0 && actions_[edge - 1] == actions_[edge];
      const Choice choice{actions_[edge], is_further_result ? edges_.back().choice.result + 1 : 0};
      edges_.push_back({choice, key, &targets_[edge * generator_.layout().words()]});
    }
    return edges_;
  }

 private:
  const SuccessorGenerator& generator_;
  std::vector<ActionId> actions_;
  std::vector<Word> targets_;
  std::vector<EdgeView> edges_;
};

}  // namespace clew
