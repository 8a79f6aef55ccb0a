#pragma once

// The words in which the cave's rules are written. Objects and rooms go by their ids in the file. A test of
// one that is missing never holds and a change to it is no step, so the rules of a puzzle that is left out
// fall away by themselves.

#include "worlds/formats/cave/compile/naming.hpp"
#include "worlds/formats/cave/game.hpp"

namespace clew::cave {

using When = Either;
[[nodiscard]] inline When always() { return {Condition()}; }
[[nodiscard]] inline When just(Test test) { return {Condition{std::move(test)}}; }
[[nodiscard]] When operator&(const When& a, const When& b);
[[nodiscard]] inline When operator|(const When& a, const When& b) { return joined(a, b); }

using Steps = std::vector<Step>;
[[nodiscard]] inline Steps operator+(Steps a, const Steps& b) { return joined(std::move(a), b); }
/// `steps`, each only where `when` holds. No step may change what `when` tests before the last.
[[nodiscard]] Steps where(const When& when, const Steps& steps);

/// A command does what the first of its clauses that holds says.
struct Clause {
  When when;
  Steps steps;
  /// What happens instead, by chance.
  std::optional<Steps> or_else = std::nullopt;
  std::string detour = {};
};
using Clauses = std::vector<Clause>;

class RuleBuilder {
 public:
  /// Makes the variables, and fills in `game.layout`.
  RuleBuilder(Game& made, DiagnosticLog& errors);

  Game& game;
  const Database& database;
  Layout& layout;
  DiagnosticLog& log;
  const Namer namer;
  World world;
  Span source;  ///< The place in the file at which new tests and steps point.

  /// Makes the object the `source`.
  void cite(std::string_view id) { source = exists(id) ? database.objects.named(id).source : source; }

  [[nodiscard]] bool exists(std::string_view id) const { return database.objects.find(id).has_value(); }
  /// Those with a place that can be carried at some time.
  [[nodiscard]] std::vector<ObjectId> portables() const;
  [[nodiscard]] std::optional<Value> room(std::string_view id) const {
    return layout.rooms[database.location(id)];
  }
  /// Where the object starts.
  [[nodiscard]] std::optional<Value> home_of(std::string_view id) const {
    return layout.rooms[database.objects.named(id).place];
  }

  [[nodiscard]] When has(VariableId variable, Value value) const {
    return just(equals(variable, value, source));
  }
  [[nodiscard]] When is_in(std::optional<Value> place) const {
    return place ? has(layout.room, *place) : When();
  }
  [[nodiscard]] When is_where(const std::function<bool(const Site&)>& is_wanted) const;
  [[nodiscard]] When is_unlit() const {
    return is_where([](const Site& site) { return !site.is_lit; });
  }
  /// In one of the two rooms where the object starts.
  [[nodiscard]] When is_at_either_end(std::string_view id) const;
  /// In the room, and not carried.
  [[nodiscard]] When at(std::string_view id) const { return cited(game.thing(id).at); }
  [[nodiscard]] When carried(std::string_view id) const { return cited(game.thing(id).carried); }
  /// Either of those.
  [[nodiscard]] When here(std::string_view id) const;
  [[nodiscard]] When loose(std::string_view id) const { return cited(game.thing(id).loose); }
  [[nodiscard]] When lies_in(std::string_view id, std::optional<Value> place) const;
  [[nodiscard]] When is(std::string_view id, std::string_view state) const;
  [[nodiscard]] When is_not(std::string_view id, std::string_view state) const;
  /// By the file's number of the state.
  [[nodiscard]] When is_not(std::string_view id, Value state) const;
  [[nodiscard]] When gem_is(std::string_view id, GemState state) const;
  [[nodiscard]] When lamp_shines() const { return is("LAMP", "LAMP_BRIGHT") & here("LAMP"); }

  /// No step, if either is missing.
  [[nodiscard]] Steps set(std::optional<VariableId> variable, std::optional<Value> value) const {
    return variable && value ? Steps{assign(*variable, *value, source)} : Steps();
  }
  [[nodiscard]] Steps count(VariableId variable, int amount) const {
    return {shift(variable, amount, source)};
  }
  [[nodiscard]] Steps become(std::string_view id, std::string_view state) const {
    return set(game.thing(id).state, state_of(id, state));
  }
  /// Says the file's words for that change.
  [[nodiscard]] Steps announce(std::string_view id, std::string_view state);
  [[nodiscard]] Steps change(std::string_view id, std::string_view state) {
    return become(id, state) + announce(id, state);
  }
  [[nodiscard]] Steps set_gem(std::string_view id, GemState state) const {
    return game.thing(id).is_gem ? set(game.thing(id).state, state) : Steps();
  }
  /// Of a thing that is not carried. Without a place, it is gone.
  [[nodiscard]] Steps put(std::string_view id, std::optional<Value> place) const {
    return set(game.thing(id).place, place.value_or(layout.gone));
  }
  [[nodiscard]] Steps put_here(std::string_view id) const;
  [[nodiscard]] Steps pick_up(std::string_view id) const { return weigh(id, 1) + put(id, layout.carried); }
  /// Of a thing that is carried.
  [[nodiscard]] Steps let_go(std::string_view id) const { return weigh(id, -1); }
  [[nodiscard]] Steps set_down(std::string_view id) const { return let_go(id) + put_here(id); }
  /// Of a thing that may be carried or not.
  [[nodiscard]] Steps remove(std::string_view id, std::optional<Value> to = std::nullopt) const {
    return where(carried(id), let_go(id)) + put(id, to);
  }
  [[nodiscard]] Steps die() const { return set(layout.asked, kAnotherLife); }
  /// Prose is numbered as it is first told, so no sum of steps may tell twice: compilers differ in its order.
  [[nodiscard]] Steps tell(const std::string& text);
  [[nodiscard]] Steps speak(std::string_view message) { return tell(database.message(message)); }
  /// The verb's own refusal.
  [[nodiscard]] Steps refuse(std::string_view verb) { return tell(database.verbs.named(verb).message); }
  [[nodiscard]] Steps describe(std::string_view id, std::size_t state);

  /// An action of the player's, while no question stands.
  ActionId add_action(std::string label, const When& offered, const Clauses& clauses);
  /// `verb` is its id, and `word` the way to say it that reads best. `id` is empty if it has no object. It is
  /// left out if it cannot be typed or changes nothing.
  void add_command(std::string_view verb, std::string_view word, std::string_view id, const When& offered,
                   const Clauses& clauses);
  /// The same, offered where the object is at hand.
  void on(std::string_view verb, std::string_view word, std::string_view id, const Clauses& clauses) {
    add_command(verb, word, id, here(id), clauses);
  }

 private:
  DomainId add_rooms();
  void add_place(ObjectId id, DomainId places);
  void add_state(ObjectId id);
  void add_bookkeeping();
  void locate(ObjectId id);
  VariableId declare(std::string id, std::string name, Role role, Domain domain, Value start = 0);

  [[nodiscard]] When cited(When when) const;
  [[nodiscard]] std::optional<Value> state_of(std::string_view id, std::string_view state) const;
  /// The bird weighs nothing, since it is in its cage.
  [[nodiscard]] Steps weigh(std::string_view id, int sign) const {
    return id == "BIRD" ? Steps() : count(layout.held, sign);
  }

  std::map<std::string, ProseId> prose_;
};

/// The rules that the game keeps in code. Each `add_` adds the actions for one part of them.
class Compiler : RuleBuilder {
 public:
  using RuleBuilder::RuleBuilder;
  /// Fills in all of `game` but its database, and gives the world without its front end.
  World run() &&;

 private:
  // travel.cpp
  void add_exits(LocationId from);
  void add_lingering();

  // handling.cpp
  void add_handling();
  Clauses taking(const std::string& id);
  Clauses catching_the_bird();
  Clauses dropping(const std::string& id);
  Clauses setting_a_gem(const std::string& id);
  Clauses freeing_the_bird();
  Clauses throwing(const Object& object);

  // puzzles.cpp
  void add_lights();
  void add_locks();
  void add_liquids();
  void add_vase();
  void add_rod();
  void add_beasts();
  void add_meals();
  void add_chant();
  void add_reservoir();
  void add_rug();
  Clauses feeding_the_bear();

  // compile.cpp
  void add_answers();
  Steps slaying_the_dragon();
  Steps coming_back_to_life();
  void add_pirate();
  void add_seeing();
  void add_endings();
  void add_assumptions();
};

}  // namespace clew::cave
