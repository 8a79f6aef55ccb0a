#pragma once

// The delete relaxation of a task as written, which stays small where a flat task would not. Unlike
// possible_values(), it knows that a case is taken only if the earlier ones fail, and in which room things
// happen; and it is made once, to be asked of many states.

#include <algorithm>
#include <map>

#include "engine/analysis/relaxed_graph.hpp"
#include "support/budget.hpp"

namespace clew {

/// Whether a route may go from room to room by luck.
enum class Luck { avoided, allowed };

/// The states in which each of these variables has one of these values, and the others any possible one.
using Region = std::map<VariableId, ValueSet>;

/// It has a fact for every value of every domain. A task without rooms has one room, 0.
struct RelaxedTask : RelaxedGraph {
  /// One outcome of one case, in one room if the action looks at the room.
  struct Rule {
    ActionId action{};
    const Case* option = nullptr;
    std::uint32_t outcome = 0;
    NodeId node = 0;
    Cube guard;  ///< It holds wherever the rule applies, and perhaps elsewhere.
    bool moves_player = false;
    std::optional<Value> walks_to;  ///< If it does nothing but move the player.

    [[nodiscard]] const Outcome& effect() const { return option->outcomes[outcome]; }
    [[nodiscard]] bool takes_luck() const { return option->outcomes.size() > 1; }
    /// Of the moves that take luck, only a case's first outcome is ever counted on to walk by.
    [[nodiscard]] bool is_walk(Luck luck) const {
      return walks_to && (!takes_luck() || (luck == Luck::allowed && outcome == 0 && option->detour.empty()));
    }
  };
  struct Goal {
    Condition when;
    NodeId node = 0;
  };

  const Task& task;
  std::optional<VariableId> room;
  /// Every value that a variable can take from the start, and perhaps more. The graph is true only of states
  /// within these.
  ValueSets possible;
  std::vector<Rule> rules;  ///< In the order of the actions.
  NodeId any_ending = 0;
  std::vector<Goal> parts_of_win;  ///< If there is just one win, each of its tests.
  std::vector<Goal> subgoals;      ///< As in the task.

  [[nodiscard]] NodeId ending_for(Requirement requirement) const {
    return requirement == Requirement::ending ? any_ending : win;
  }
  [[nodiscard]] std::span<const Rule> rules_of(ActionId action) const {
    return {std::ranges::lower_bound(rules, action, {}, &Rule::action),
            std::ranges::upper_bound(rules, action, {}, &Rule::action)};
  }
  [[nodiscard]] const ValueSet& values_of(VariableId variable, const Region& region) const;
  /// Those of `values` that are in the variable's domain.
  [[nodiscard]] ValueSet set_of(VariableId variable, const Values& values) const;

  [[nodiscard]] std::size_t room_count() const { return room ? possible[*room].size() : 1; }
  [[nodiscard]] Value room_of(const State& state) const { return room ? state[*room] : 0; }
  /// The rooms that its guard allows; null if that is any.
  [[nodiscard]] const Values* rooms_of(const Rule& rule) const;
};

/// For games from the task's start, or from anywhere within `starts`. `task` must outlive the result. Throws
/// OutOfBudget.
[[nodiscard]] RelaxedTask relax(const Task& task, Budget& budget,
                                std::optional<ValueSets> starts = std::nullopt);

}  // namespace clew
