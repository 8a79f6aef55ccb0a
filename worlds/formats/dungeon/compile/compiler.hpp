#pragma once

// The abstraction that docs/formats/dungeon.md discloses. Each result of a roll or a reveal is an action of
// its own, with a weight, so that a trace names it and can be replayed.
//
// `next_step` counts through the setup and then the round, and at each of its values a few actions share the
// move. An action that can come at several steps has cases for each.
//
// A shuffle is put off until it shows: the library is a count of each card, and a reveal picks from the
// topmost chapter that has any left. Nobody looks at the library, so the odds are those of a real shuffle.

#include <map>

#include "worlds/formats/dungeon/scenario.hpp"
#include "worlds/model/building.hpp"
#include "worlds/world.hpp"

namespace clew::dungeon {

/// A place where the rules run out. `status` is `reached` there, and `halted` if play then stops.
struct Gap {
  std::string id;
  std::string check;
  Stall words;
  Span source;
  Value reached = 0;
  Value halted = 0;
};

/// Which run of random numbers settles a move.
enum class Die : std::uint8_t { none, party, reveal, cast, lair, focus };

/// One value of `next_step`.
struct Slot {
  Value value = 0;
  Span source;
  Condition only_if;
};

/// What is the same for an action at every step.
struct ActionSpec {
  std::string label;
  Span source;
  Condition needs = {};
  Die die = Die::none;
  std::uint32_t weight = 1;
  std::optional<VariableId> weight_from = std::nullopt;
};

/// The variables of a scenario, and the words in which its rules are written.
class RuleBuilder {
 public:
  static constexpr Value kInPlay = 0;

  /// Makes the variables. All that follows may throw as SizeLimit::add() does.
  RuleBuilder(const Scenario& written, DiagnosticLog& log);

  [[nodiscard]] Test at_least(VariableId counter, int least, Span at) const;
  [[nodiscard]] Condition tests_for(const Requisites& requisites) const;
  /// Its text, and then its effects.
  [[nodiscard]] std::vector<Step> steps_for(const Passage& passage);
  [[nodiscard]] std::vector<Step> attack(const Site& site, Span at) const;
  /// Opens the site's chapters, and sets it up.
  [[nodiscard]] std::vector<Step> enter(std::size_t site);
  /// The step that brings play to `gap`, which is added unless one has its id.
  [[nodiscard]] Step reach(Gap gap, Span at, Condition when = {});

  Slot add_slot(const std::string& id, std::string name, Span at, const Requisites& only_if = {});
  /// Holds when it is the turn of `slot`, and it is not skipped.
  [[nodiscard]] Condition is_turn_of(const Slot& slot) const {
    return joined({equals(next_step, slot.value, slot.source)}, slot.only_if);
  }
  [[nodiscard]] Step go_to(Value slot, Span at, Condition when = {}) const {
    return assign(next_step, slot, at, std::move(when));
  }
  /// At `slot`, where `when` holds and none of `unless`, the action goes on to the next slot and then runs
  /// `steps`.
  Action& offer(const ActionSpec& spec, const Slot& slot, const Condition& when, std::vector<Step> steps,
                const Either& unless = {});

  const Scenario& scenario;
  World world;
  SizeLimit size;
  VariableId status{};
  VariableId cleared{};
  VariableId next_step{};
  VariableId room{};
  VariableId vitality{};  ///< What is left above the floor of this room.
  VariableId life{};
  VariableId lasting_pressure{};
  VariableId roombound_pressure{};
  VariableId held{};   ///< The size of the Reserve.
  VariableId mixed{};  ///< The last chapter that has been shuffled in with those below it, from 0.
  VariableId ran_out{};
  VariableId rounds{};
  std::vector<VariableId> trackers;
  std::vector<VariableId> in_library;
  std::vector<VariableId> in_reserve;
  std::vector<Gap> gaps;

 private:
  VariableId add_counter(std::string id, std::string name, int most, Span at, int start = 0);
  void add_step(std::vector<Step>& out, Step one);
  void add_effect(const Effect& effect, std::vector<Step>& out);
  void move_tracker(const Effect& effect, std::vector<Step>& out);
  void wrap_tracker(const Effect& effect, std::vector<Step>& out);

  std::map<std::string, std::size_t> gap_positions_;
  std::map<std::string, ActionId> by_label_;
  VariableId former_mark_{};  ///< Is 0 between moves.
};

// The checks of gates and of cards, with the words for how a scenario fails them.

/// Each gate that is added to it must have one way, whose first test is of its room, and need just that room.
[[nodiscard]] OwnCheck check_of_gates();
[[nodiscard]] OwnCheck check_of_cards(std::vector<FeatureId> cards);

/// Throws as SizeLimit::add() does.
[[nodiscard]] World compile(const Scenario& scenario, DiagnosticLog& log);

}  // namespace clew::dungeon
