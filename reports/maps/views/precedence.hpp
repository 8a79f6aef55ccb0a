#pragma once

#include <optional>

#include "engine/analysis/flat_task.hpp"
#include "engine/analysis/relaxed_graph.hpp"
#include "engine/plain_search.hpp"
#include "worlds/model/value_sets.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// What can come about in a game in which one fact never does.
class Precedence {
 public:
  struct Without {
    ValueSets values;
    bool can_win = false;
  };

  /// With all the world's states in `space`, the answers are exact. Without, a variable is taken to keep its
  /// old values beside the new, so they may hold too much, and never too little. `world` and `flat` must
  /// outlive this.
  Precedence(const World& world, const FlatTask& flat, std::optional<PlainSpace> space);

  [[nodiscard]] bool is_exact() const { return space_.has_value(); }
  /// `fact` must not hold at the start.
  [[nodiscard]] Without without(Write fact) const;

 private:
  [[nodiscard]] Without search(Write fact) const;
  [[nodiscard]] Without spread(Write fact) const;

  const World& world_;
  std::optional<PlainSpace> space_;
  RelaxedGraph relaxed_;
};

}  // namespace clew
