#pragma once

#include "engine/analysis/relaxed_task.hpp"

namespace clew {

/// h-add: a node costs the sum of its needs. The cheapest supporters then make a relaxed plan, as a guess at
/// what is left to do. One for each thread.
class AdditiveHeuristic {
 public:
  struct RelaxedPlan {
    /// How many things there are to do, not counting walks.
    std::uint32_t length = 0;
    std::vector<std::uint32_t> rules;
    /// The counters that must move, by any rule that will do.
    std::vector<NodeId> additions;
    /// The variables whose present values it counts on, once for each use.
    std::vector<VariableId> uses;
  };

  /// `relaxed` must outlive this.
  explicit AdditiveHeuristic(const RelaxedTask& relaxed);

  /// To all of `goals`, or else to the nearest. Nothing only if no game from `state` gets there with the luck
  /// that it is set to.
  [[nodiscard]] std::optional<RelaxedPlan> plan(const State& state, std::span<const NodeId> goals,
                                                bool needs_all = true);
  /// Of a node that the last plan() reached.
  [[nodiscard]] std::uint32_t cost_of(NodeId node) const { return slots_[node].cost; }
  /// The cheapest input of such a node, if it is an OR node. A fact of the state has none.
  [[nodiscard]] std::optional<NodeId> support_of(NodeId node) const;

  /// From now on, a rule counts as at least this many moves more. Returns whether that is news.
  bool penalize(std::uint32_t rule, std::uint32_t moves);
  [[nodiscard]] std::uint32_t penalty_of(std::uint32_t rule) const { return penalties_[rule]; }
  /// Unless `seed` is 0, each rule costs a little more, by chance.
  void configure(Luck luck, std::uint64_t seed);

 private:
  struct Slot {
    std::uint32_t cost = 0;  ///< Of an AND node: its weight and its inputs so far.
    std::uint32_t link = 0;  ///< How many inputs an AND node waits for; an OR node's best input.
  };

  void weigh();
  void offer(NodeId node, std::uint32_t cost, NodeId from);
  void enqueue(NodeId node, std::uint32_t cost);
  void pass_on(NodeId node, std::uint32_t cost);
  [[nodiscard]] RelaxedPlan trace_back(std::vector<NodeId> open);
  [[nodiscard]] std::uint32_t reluctance(const RelaxedTask::Rule& rule) const;

  const RelaxedTask& relaxed_;
  std::vector<std::uint32_t> penalties_;
  Luck luck_ = Luck::allowed;
  std::uint64_t seed_ = 0;
  std::vector<Slot> fresh_;
  std::vector<Slot> slots_;
  std::vector<std::uint8_t> is_and_;
  /// The nodes that wait to be passed on: a linked list for each cost. Entry 0 ends a list.
  std::vector<std::uint32_t> heads_;
  std::vector<std::pair<NodeId, std::uint32_t>> entries_;
  std::uint32_t level_ = 0;
  std::uint32_t dearest_ = 0;
  std::vector<bool> is_traced_;
};

}  // namespace clew
