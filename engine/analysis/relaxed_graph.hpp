#pragma once

// This folder has what can be known of a task without a search: the values that its variables can take
// (possible_values.hpp), its rules multiplied out (flat_task.hpp), and its delete relaxation.
//
// The delete relaxation plays the game as if a variable kept its old values beside each new one. That makes
// it an AND/OR graph over facts, "this variable can have this value", and a node that is never reached stands
// for something that can never happen. It is built from a flat task here, or from a task in relaxed_task.hpp.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/analysis/flat_task.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {

using NodeId = std::uint32_t;

class RelaxedGraph {
 public:
  static constexpr std::uint32_t kNoRule = UINT32_MAX;

  struct Node {
    bool is_and = false;
    /// It is reached when a rule adds to a counter, by any rule that adds that much.
    bool is_addition = false;
    std::uint32_t rule = kNoRule;  ///< The rule that applies once it is reached.
  };

  /// With a fact for each of `values`, and `always`.
  explicit RelaxedGraph(const IdVector<VariableId, Values>& values);

  NodeId add_node(Node node, const std::vector<NodeId>& from);
  NodeId any_of(const std::vector<NodeId>& from) { return add_node({}, from); }
  NodeId all_of(const std::vector<NodeId>& from) {
    return from.size() == 1 ? from.front() : add_node({.is_and = true}, from);
  }
  void add_edge(NodeId from, NodeId to) { edges_.emplace_back(from, to); }
  /// After the last edge, and before anything is asked about edges.
  void finish();

  /// There must be such a fact.
  [[nodiscard]] NodeId fact(VariableId variable, Value value) const;
  /// Both are in rising order.
  [[nodiscard]] std::span<const NodeId> inputs(NodeId node) const { return inputs_.of(node); }
  [[nodiscard]] std::span<const NodeId> outputs(NodeId node) const { return outputs_.of(node); }
  [[nodiscard]] std::size_t edge_count() const { return inputs_.nodes.size(); }

  std::vector<Write> facts;  ///< What the first nodes stand for.
  std::vector<Node> nodes;
  NodeId always = 0;  ///< Reached from any state.
  NodeId win = 0;

 private:
  /// A list of nodes for each node.
  struct Lists {
    std::vector<std::uint32_t> starts;
    std::vector<NodeId> nodes;

    [[nodiscard]] std::span<const NodeId> of(NodeId node) const {
      return {nodes.data() + starts[node], nodes.data() + starts[node + 1]};
    }
  };

  IdVector<VariableId, NodeId> first_facts_;
  std::vector<std::pair<NodeId, NodeId>> edges_;
  Lists inputs_;
  Lists outputs_;
};

/// Its rules are those of `flat`, by position. Those that apply at the start are reached in that order.
[[nodiscard]] RelaxedGraph relax(const FlatTask& flat);

/// Finds which nodes can be reached from a state, breadth first. One for each thread.
class RelaxedExploration {
 public:
  /// `graph` must outlive this.
  explicit RelaxedExploration(const RelaxedGraph& graph);

  /// False only if no game from `state` meets what `goal` stands for.
  [[nodiscard]] bool may_reach(const State& state, NodeId goal) { return may_reach(state, {&goal, 1}); }
  /// The same for each of `goals`.
  [[nodiscard]] bool may_reach(const State& state, std::span<const NodeId> goals);
  /// The same for `after`, given that it is so of `before`. It is quick if the change can be undone.
  [[nodiscard]] bool may_still_reach(const State& before, const State& after, std::span<const NodeId> goals);
  /// The same for every state within `sets`.
  [[nodiscard]] bool may_reach(const ValueSets& sets, NodeId goal);

  /// Runs to the end, after which the rest tell of `state`. In the graph of a flat task, a rule that writes
  /// `banned` never applies.
  void explore(const State& state, std::optional<Write> banned = std::nullopt);
  [[nodiscard]] bool is_reached(NodeId node) const { return waiting_[node] <= 0; }
  /// The soonest first.
  [[nodiscard]] std::span<const NodeId> reached() const { return {queue_.data(), queued_}; }
  [[nodiscard]] std::vector<std::uint32_t> rules() const;
  [[nodiscard]] ValueSets values(const Task& task) const;

 private:
  void reset();
  void start_from(const State& state);
  void start(NodeId node);
  bool run_until(NodeId node);

  const RelaxedGraph& graph_;
  std::vector<std::int32_t> needed_;   ///< It has one more node, which is never reached.
  std::vector<std::int32_t> waiting_;  ///< How many more inputs each node needs.
  std::vector<NodeId> queue_;
  std::size_t done_ = 0;
  std::size_t queued_ = 0;
};

}  // namespace clew
