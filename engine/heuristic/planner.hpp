#pragma once

// This folder is the `witness` engine, for tasks that are too large to search whole. It claims only what it
// has evidence for. A planner finds routes, led by the additive heuristic and moving by macro-actions. The
// delete relaxation proves dead ends. traps.hpp puts the two together to find fatal moves, and
// reversibility.hpp proves other moves harmless.

#include <functional>
#include <map>

#include "engine/analysis/relaxed_task.hpp"
#include "worlds/model/trace.hpp"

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

/// A macro-action: walk to a room by the shortest way, and take a rule there.
struct Macro {
  Value room = 0;
  const RelaxedTask::Rule* rule = nullptr;  ///< Null if it is only to be there.
};

/// Finds where the player can walk from a state. Each move is the interpreter's. It is breadth-first search,
/// but over a table of rooms, because a planner sets out from every state that it sees. One for each thread.
class Walker {
 public:
  /// `relaxed` must outlive this.
  explicit Walker(const RelaxedTask& relaxed);

  /// Rooms are then found as they are asked for.
  void set_out(const State& state, Luck luck);
  [[nodiscard]] Value origin() const { return order_.front(); }
  [[nodiscard]] bool reaches(Value room);
  /// The nearest room that the rule's guard allows.
  [[nodiscard]] std::optional<Value> nearest_for(const RelaxedTask::Rule& rule);

  /// These are for a room that it reaches.
  [[nodiscard]] const State& state_in(Value room) const { return arrivals_[room].state; }
  [[nodiscard]] std::uint32_t moves_to(Value room) const { return arrivals_[room].moves; }
  /// Nothing if its rule does not apply there.
  [[nodiscard]] std::optional<State> state_after(const Macro& macro) const;
  /// The moves of `macro`, which leads to `end`.
  [[nodiscard]] Trace trace_of(const Macro& macro, const State& end) const;

 private:
  struct Arrival {
    bool is_reached = false;
    State state;
    std::uint32_t moves = 0;
    Value from = 0;
    ActionId action{};
  };

  /// Returns false if there is no room left to go on from.
  bool widen();

  const RelaxedTask& relaxed_;
  std::vector<std::vector<const RelaxedTask::Rule*>> walks_;  ///< By the room that they leave.
  std::vector<Arrival> arrivals_;
  std::vector<Value> order_;
  std::size_t widened_ = 0;
  Luck luck_ = Luck::avoided;
};

/// The state after `rule`, if it applies to `state` and changes it.
[[nodiscard]] std::optional<State> take_rule(const Task& task, const RelaxedTask::Rule& rule,
                                             const State& state);

/// `state`, with the least changes that make the rule's guard hold. It need not be reachable.
[[nodiscard]] State supposing(const RelaxedTask::Rule& rule, State state);

struct PlanGoal {
  /// Wherever the goal can still be met, one of these is reached; or with `needs_all`, each.
  std::vector<NodeId> nodes;
  std::function<bool(const State&)> is_met;
  bool needs_all = false;
  /// States from which any of these is out of reach are left out.
  std::vector<NodeId> kept = {};
};

struct Plan {
  enum class Kind { found, impossible, unknown };

  Kind kind = Kind::unknown;
  Trace trace;
  std::size_t states = 0;  ///< How many were evaluated.
};

/// A win or, for Requirement::ending, any ending.
[[nodiscard]] PlanGoal goal_for(const RelaxedTask& relaxed, Requirement requirement);

/// How many states can be evaluated for the price of reading so many edges, and kept in memory.
[[nodiscard]] std::size_t states_within(const RelaxedTask& relaxed, std::size_t edges);

/// A route to `goal` that is no longer than `trace`, and rests no more on luck. It leaves out the
/// macro-actions that turn out to be idle, and moves others to where they save walking. Throws OutOfBudget.
[[nodiscard]] Trace shortened(const RelaxedTask& relaxed, const State& from, const PlanGoal& goal,
                              Trace trace, Budget& budget);

/// Finds routes by many short searches. The same calls in the same order give the same plans. It learns which
/// rules lead nowhere, and a copy knows what it knew. One for each thread.
class Planner {
 public:
  /// Both must outlive this.
  Planner(const RelaxedTask& relaxed, Budget& budget)
      : relaxed_(relaxed), budget_(budget), heuristic_(relaxed), exploration_(relaxed), walker_(relaxed) {}

  /// Each gives up after about `most_states`, and throws OutOfBudget. Luck is avoided only while that works.
  [[nodiscard]] Plan plan(const State& from, const PlanGoal& goal, Luck luck, std::size_t most_states);
  /// To goal_for(requirement). A win of many parts is won a part at a time, if that works.
  [[nodiscard]] Plan finish(const State& from, Requirement requirement, Luck luck, std::size_t most_states);

  /// A route that meets as many of `parts` together as it can, one after another. It is `found` if that is
  /// all.
  [[nodiscard]] Plan gather(State state, std::span<const RelaxedTask::Goal> parts, Luck luck,
                            std::size_t most_states);
  /// As plan(), but each try first picks up some things at random. A relaxed plan does not see the way back,
  /// and so not what that will need.
  [[nodiscard]] Plan plan_laden(const State& from, const PlanGoal& goal, std::size_t most_states);

  [[nodiscard]] const RelaxedTask& relaxed() const { return relaxed_; }
  /// Free to use between plans.
  [[nodiscard]] Walker& walker() { return walker_; }

 private:
  class MacroSearch;

  const RelaxedTask& relaxed_;
  Budget& budget_;
  AdditiveHeuristic heuristic_;  ///< It keeps what searches learn.
  RelaxedExploration exploration_;
  Walker walker_;
  std::uint64_t seed_ = 0;
  std::map<NodeId, std::size_t> setbacks_;  ///< How often each part was put off.
};

}  // namespace clew
