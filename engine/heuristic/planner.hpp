#pragma once

// This folder is the `witness` engine, for tasks that are too large to search whole. It claims only what it
// has evidence for. A planner finds routes, led by the additive heuristic and moving by macro-actions. The
// delete relaxation proves dead ends. traps.hpp puts the two together to find fatal moves, and
// reversibility.hpp proves other moves harmless.

#include <functional>
#include <map>

#include "engine/heuristic/additive_heuristic.hpp"
#include "engine/heuristic/walker.hpp"

namespace clew {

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

  /// Only a search that allows luck can show that there is no route.
  [[nodiscard]] Plan search_once(const State& from, const PlanGoal& goal, Luck luck, std::size_t most_states);

  const RelaxedTask& relaxed_;
  Budget& budget_;
  AdditiveHeuristic heuristic_;  ///< It keeps what searches learn.
  RelaxedExploration exploration_;
  Walker walker_;
  std::uint64_t seed_ = 0;
  std::map<NodeId, std::size_t> setbacks_;  ///< How often each part was put off.
};

}  // namespace clew
