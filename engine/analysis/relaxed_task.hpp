#pragma once

// A model as a circuit of AND and OR gates over facts, "this variable can have this value". It plays the game
// as if a variable kept its old values beside each new one, so a gate that stays off stands for something
// that can never happen. Unlike possible_values(), it knows that a case is taken only if the earlier ones
// fail, and in which room things happen; and it is made once, to be asked of many states.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/analysis/flat_task.hpp"
#include "support/budget.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {

using Gate = std::uint32_t;

/// A cautious route never goes from room to room by luck.
enum class Nerve { cautious, bold };

struct Circuit {
  static constexpr std::uint32_t kNoRule = UINT32_MAX;

  /// One outcome of one case, in one room if the action looks at the room.
  struct Rule {
    ActionId action{};
    const Case* option = nullptr;
    std::uint32_t outcome = 0;
    Gate gate = 0;
    Cube guard;  ///< It holds wherever the rule applies, and perhaps elsewhere.
    bool moves_player = false;
    std::optional<Value> walks_to;  ///< If it does nothing but move the player.

    [[nodiscard]] bool takes_luck() const { return option->outcomes.size() > 1; }
    /// Of the moves that take luck, only a case's first outcome is ever counted on to walk by.
    [[nodiscard]] bool is_walk(Nerve nerve) const {
      return walks_to && (!takes_luck() || (nerve == Nerve::bold && outcome == 0 && option->detour.empty()));
    }
  };
  struct Goal {
    Condition when;
    Gate gate = 0;
  };
  struct Part {
    bool is_and = false;
    /// It turns on when a rule adds to a counter, by any rule that adds that much.
    bool is_tally = false;
    std::uint32_t rule = kNoRule;
  };
  /// A list of gates for each gate.
  struct Wiring {
    std::vector<std::uint32_t> starts;
    std::vector<Gate> gates;

    [[nodiscard]] std::span<const Gate> of(Gate gate) const {
      return {gates.data() + starts[gate], gates.data() + starts[gate + 1]};
    }
  };

  const Task& task;
  std::optional<VariableId> room;
  /// Every value that a variable can take from the model's start, and perhaps more. The circuit is true only
  /// of states within these.
  ValueSets possible;
  IdVector<VariableId, Gate> first_fact;
  Gate facts = 0;   ///< The gates below this are the facts.
  Gate always = 0;  ///< On from the start.
  std::vector<Part> parts;
  Wiring inputs;
  Wiring outputs;
  std::vector<Rule> rules;  ///< In the order of the actions.
  Gate win = 0;
  Gate any_ending = 0;
  std::vector<Goal> parts_of_win;  ///< If there is just one win, each of its tests.
  std::vector<Goal> prizes;        ///< As in the model.

  [[nodiscard]] Gate fact(VariableId variable, Value value) const { return first_fact[variable] + value; }
  [[nodiscard]] std::span<const Rule> rules_of(ActionId action) const {
    return {std::ranges::lower_bound(rules, action, {}, &Rule::action),
            std::ranges::upper_bound(rules, action, {}, &Rule::action)};
  }
  [[nodiscard]] Write meaning_of(Gate fact) const;
};

/// `task` must outlive it. Throws OutOfBudget.
[[nodiscard]] Circuit circuit_of(const Task& task, Budget& budget);
/// For games that start anywhere within `starts`.
[[nodiscard]] Circuit circuit_of(const Task& task, ValueSets starts, Budget& budget);

}  // namespace clew
