#pragma once

// The order of play. `step` counts through the setup and then the round, and at each of its values a few
// actions share the move. An action that can come at several steps has cases for each.

#include <map>
#include <string>
#include <vector>

#include "worlds/formats/dungeon/compile/variables.hpp"

namespace clew::dungeon {

/// Which run of random numbers settles a move.
enum class Die : std::uint8_t { none, party, reveal, cast, lair, focus };

/// One value of `step`.
struct Slot {
  Value value = 0;
  Span source;
  Condition only_if;
};

/// What is the same for an action at every step.
struct Deed {
  std::string label;
  Span source;
  Condition needs = {};
  Die die = Die::none;
  std::uint32_t weight = 1;
  std::optional<VariableId> weight_from = std::nullopt;
};

class Agenda {
 public:
  explicit Agenda(Tabletop& table) : table_(table) {}

  Slot add_slot(const std::string& id, std::string name, Span at, const Requisites& only_if = {});

  /// Holds when it is the turn of `slot`, and it is not skipped.
  [[nodiscard]] Condition at(const Slot& slot) const;
  [[nodiscard]] Step go_to(Value slot, Span source, Condition when = {}) const {
    return assign(table_.step, slot, source, std::move(when));
  }

  /// At `slot`, where `when` holds and none of `unless`, `deed` goes on to the next slot and then runs
  /// `steps`.
  Action& offer(const Deed& deed, const Slot& slot, const Condition& when, const std::vector<Step>& steps,
                const Either& unless = {});

 private:
  Tabletop& table_;
  std::map<std::string, ActionId> by_label_;
};

}  // namespace clew::dungeon
