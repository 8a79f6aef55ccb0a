#pragma once

// A world may have thousands of findings, each with a trace and a way out. These share their work.

#include <algorithm>
#include <unordered_map>

#include "engine/explicit/explorer.hpp"
#include "engine/explicit/labelled_edges.hpp"
#include "engine/search.hpp"
#include "engine/way_out.hpp"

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
  [[nodiscard]] std::optional<Trace> trace_to(StateId target) {
    const ActionGraph& graph = space_.graph;
    if (tree_.empty()) {
      const std::uint64_t bytes =
          graph.id_limit() * sizeof(std::uint32_t) + graph.state_count() * sizeof(Node);
      // In a graph that was cut short, the last layer lacks rows, and the tree would take other edges.
      if (++traces_asked_ <= kTracesWithoutTree || !space_.complete || !budget_.affords(2 * bytes))
        return std::nullopt;
      positions_.assign(graph.id_limit(), kNotInTree);
      tree_.reserve(graph.state_count());
      positions_[index_of(tree_.emplace_back(Node{graph.state(0), 0, {}}).state)] = 0;
    }
    // States are met in the order of their earliest paths, so the first way into each is the one wanted.
    for (; positions_[index_of(target)] == kNotInTree; ++expanded_) {
      if (expanded_ % 256 == 0) budget_.require();
      for (const auto& [choice, to] : transitions_from(tree_.at(expanded_).state)) {
        if (positions_[index_of(to)] != kNotInTree) continue;
        positions_[index_of(to)] = static_cast<std::uint32_t>(tree_.size());
        tree_.push_back({to, static_cast<std::uint32_t>(expanded_), choice});
      }
    }
    Trace trace;
    for (std::uint32_t at = positions_[index_of(target)]; at != 0; at = tree_[at].parent)
      trace.push_back(tree_[at].choice);
    std::ranges::reverse(trace);
    return trace;
  }

  /// As way_out_nearby(), through the states of `not_stuck`.
  [[nodiscard]] WayOut way_out(StateId from, const StateSet& not_stuck, bool losing_will_do) {
    Transitions steps;
    const auto steps_from = [&](StateId id) -> Transitions& {
      auto known = kept_.find(id);
      if (known == kept_.end()) {
        if (edges_kept_ > kMostEdgesKept) {
          kept_.clear();
          edges_kept_ = 0;
        }
        known = kept_.emplace(id, transitions_from(id)).first;
        edges_kept_ += known->second.size() + 4;
      }
      steps = known->second;
      std::erase_if(steps, [&](const Transition<StateId>& step) { return !not_stuck.contains(step.to); });
      return steps;
    };
    const auto is_in = [&](bool lost, StateId id) { return (lost ? space_.lost : space_.won).contains(id); };
    return way_out_nearby(from, steps_from, is_in, losing_will_do);
  }

 private:
  static constexpr std::size_t kTracesWithoutTree = 32;
  static constexpr std::uint32_t kNotInTree = UINT32_MAX;
  // Enough for all that one search for a way out reads; a few megabytes.
  static constexpr std::size_t kMostEdgesKept = 1 << 18;

  using Transitions = std::vector<Transition<StateId>>;
  /// The tree may hold every state, for which a Search would take several times the memory.
  struct Node {
    StateId state;
    std::uint32_t parent;
    Choice choice;
  };

  /// To the states that the search got to. Valid until the next call.
  const Transitions& transitions_from(StateId state) {
    transitions_.clear();
    for (const EdgeView& edge : edges_.from(key_(state))) {
      target_.assign(edge.to, edge.to + words_);
      if (const auto to = space_.find(target_)) transitions_.push_back({edge.choice, *to});
    }
    return transitions_;
  }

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
