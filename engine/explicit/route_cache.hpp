#pragma once

// A world may have thousands of findings, each with a trace and a way out. These share their work.

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "engine/explicit/nearby.hpp"
#include "engine/state_space.hpp"
#include "graph/state_set.hpp"
#include "support/budget.hpp"

namespace clew {

/// For one thread. All that it is given must outlive it.
class RouteCache {
 public:
  RouteCache(const SuccessorGenerator& generator, const StateGraph& space, Budget& budget)
      : space_(space), budget_(budget), neighbours_(generator, space) {}

  /// The trace of path_from_start(), from one breadth-first tree. Nothing for the first few calls, for which
  /// a pass each is cheaper than the tree, or if the tree does not fit in memory.
  [[nodiscard]] std::optional<Trace> trace_to(StateId target);

  /// As way_out_nearby(), through the states of `not_stuck`.
  [[nodiscard]] WayOut way_out(StateId from, const StateSet& not_stuck, bool losing_will_do);

 private:
  struct Node {
    StateId state;
    std::uint32_t parent;
    Choice choice;
  };

  const std::vector<Neighbours::Edge>& edges_of(StateId state);

  const StateGraph& space_;
  Budget& budget_;
  Neighbours neighbours_;

  std::size_t traces_asked_ = 0;
  std::vector<Node> tree_;
  std::size_t expanded_ = 0;
  std::vector<std::uint32_t> positions_;  ///< In the tree, by id.

  std::unordered_map<StateId, std::vector<Neighbours::Edge>> edges_;
  std::size_t edges_kept_ = 0;
};

}  // namespace clew
