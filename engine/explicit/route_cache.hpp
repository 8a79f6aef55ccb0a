#pragma once

// A world may have thousands of findings, each with a trace and a way out. These share their work.

#include <unordered_map>

#include "engine/explicit/explorer.hpp"
#include "engine/explicit/labelled_edges.hpp"
#include "engine/search.hpp"

namespace clew {

/// For one thread. All that it is given must outlive it.
class RouteCache {
 public:
  RouteCache(const SuccessorGenerator& generator, const StateGraph& space, Budget& budget)
      : space_(space),
        budget_(budget),
        key_(space.cells),
        edges_(generator),
        words_(generator.layout().words()) {}

  /// The trace of path_from_start(), from one breadth-first tree. Nothing for the first few calls, for which
  /// a pass each is cheaper than the tree, or if the tree does not fit in memory.
  [[nodiscard]] std::optional<Trace> trace_to(StateId target);
  /// As way_out_nearby(), through the states of `not_stuck`.
  [[nodiscard]] WayOut way_out(StateId from, const StateSet& not_stuck, bool losing_will_do);

 private:
  using Transitions = std::vector<Transition<StateId>>;
  /// The tree may hold every state, for which a Search would take several times the memory.
  struct Node {
    StateId state;
    std::uint32_t parent;
    Choice choice;
  };

  /// To the states that the search got to. Valid until the next call.
  const Transitions& transitions_from(StateId state);

  const StateGraph& space_;
  Budget& budget_;
  KeyReader key_;
  LabelledEdges edges_;
  std::size_t words_;
  std::vector<Word> target_;
  Transitions transitions_;

  std::size_t traces_asked_ = 0;
  std::vector<Node> tree_;
  std::size_t expanded_ = 0;
  std::vector<std::uint32_t> positions_;  ///< In the tree, by id.

  std::unordered_map<StateId, Transitions> kept_;
  std::size_t edges_kept_ = 0;
};

}  // namespace clew
