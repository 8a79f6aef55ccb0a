#pragma once

// The words in which the cave's rules are written. Objects and rooms go by their ids in the file. A test of
// one that is missing never holds and a change to it is no step, so the rules of a puzzle that is left out
// fall away by themselves.

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worlds/formats/cave/game.hpp"
#include "worlds/formats/cave/compile/naming.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/world.hpp"

namespace clew::cave {

/// Holds if any of its conditions does.
struct When {
  Either any;

  [[nodiscard]] static When always() { return {{Condition()}}; }
  [[nodiscard]] static When of(Test test) { return {{{std::move(test)}}}; }
};

[[nodiscard]] When operator&(const When& a, const When& b);
[[nodiscard]] inline When operator|(const When& a, const When& b) { return {joined(a.any, b.any)}; }

using Steps = std::vector<Step>;
[[nodiscard]] inline Steps operator+(Steps a, const Steps& b) { return joined(std::move(a), b); }

[[nodiscard]] inline Steps only_words(Steps steps) {
  std::erase_if(steps, [](const Step& step) { return step.kind != Step::Kind::say; });
  return steps;
}

/// A command does what the first of its clauses that holds says.
struct Clause {
  When when;
  Steps steps;
  /// What happens instead, by chance.
  std::optional<Steps> or_else = std::nullopt;
  std::string detour = {};
};

class Workshop {
 public:
  /// Makes the variables, and fills in `game.layout`.
  Workshop(Game& made, Complaints& found);

  Game& game;
  const Database& database;
  Layout& layout;
  Complaints& complaints;
  const Namer namer;
  World world;

  [[nodiscard]] const Object* object(std::string_view id) const;
  /// Those with a place that can be carried at some time.
  [[nodiscard]] std::vector<ObjectId> portables() const;
  [[nodiscard]] std::optional<Value> room(std::string_view location) const;
  /// Where the object starts.
  [[nodiscard]] std::optional<Value> home_of(std::string_view id) const;

  [[nodiscard]] When is_in(std::optional<Value> room) const;
  template <class Wanted>
  [[nodiscard]] When is_where(const Wanted& wanted) const {
    std::vector<Value> rooms;
    for (Value room = 0; room < layout.sites.size(); ++room) {
      if (wanted(layout.sites[room], database.sites[layout.sites[room]])) rooms.push_back(room);
    }
    return rooms.empty() ? When() : When::of(among(layout.room, std::move(rooms), source_));
  }
  [[nodiscard]] When has(VariableId variable, Value value) const {
    return When::of(equals(variable, value, source_));
  }
  /// In the room, and not carried.
  [[nodiscard]] When at(std::string_view id) const;
  [[nodiscard]] When carried(std::string_view id) const;
  /// Either of those.
  [[nodiscard]] When here(std::string_view id) const;
  [[nodiscard]] When loose(std::string_view id) const;
  [[nodiscard]] When lies_in(std::string_view id, std::optional<Value> place) const;
  [[nodiscard]] When is(std::string_view id, std::string_view state) const;
  [[nodiscard]] When is_not(std::string_view id, std::string_view state) const;
  /// By the file's number of the state.
  [[nodiscard]] When is_not(ObjectId id, Value state) const;
  [[nodiscard]] When gem_is(std::string_view id, GemState state) const;
  [[nodiscard]] When lamp_shines() const { return is("LAMP", "LAMP_BRIGHT") & here("LAMP"); }

  [[nodiscard]] Steps set(VariableId variable, Value value) const {
    return {assign(variable, value, source_)};
  }
  [[nodiscard]] Steps count(VariableId variable, std::int32_t amount) const;
  [[nodiscard]] Steps become(std::string_view id, std::string_view state) const;
  /// The same, and says the file's words for the change.
  [[nodiscard]] Steps change(std::string_view id, std::string_view state);
  [[nodiscard]] Steps set_gem(std::string_view id, GemState state) const;
  /// Of a thing that is not carried. Without a place, it is gone.
  [[nodiscard]] Steps put(std::string_view id, std::optional<Value> place) const;
  [[nodiscard]] Steps put_here(std::string_view id) const;
  [[nodiscard]] Steps pick_up(std::string_view id) const;
  /// Of a thing that is carried.
  [[nodiscard]] Steps set_down(std::string_view id) const { return let_go(id) + put_here(id); }
  [[nodiscard]] Steps let_go(std::string_view id) const;
  /// Of a thing that may be carried or not.
  [[nodiscard]] Steps remove(std::string_view id, std::optional<Value> to = std::nullopt) const;
  [[nodiscard]] Steps die() const { return set(layout.asked, kAnotherLife); }
  [[nodiscard]] Steps tell(const std::string& text);
  [[nodiscard]] Steps speak(std::string_view message) { return tell(database.message(message)); }
  /// The verb's own refusal.
  [[nodiscard]] Steps refuse(std::string_view verb);
  [[nodiscard]] Steps describe(std::string_view id, std::size_t state);
  /// `steps`, each only where `when` holds. No step may change what `when` tests before the last.
  [[nodiscard]] static Steps where(const When& when, const Steps& steps);

  /// Tests and steps made from now on point at this place in the file.
  void cite(Span source) { source_ = source; }
  void cite(std::string_view object_id);
  [[nodiscard]] Span source() const { return source_; }

  /// An action of the player's, while no question stands.
  ActionId add_action(std::string label, const When& offered, const std::vector<Clause>& clauses);
  /// `verb` is its id, and `word` the way to say it that reads best. `id` is empty if it has no object. It is
  /// left out if it cannot be typed or changes nothing.
  void add_command(std::string_view verb, std::string_view word, std::string_view id, const When& offered,
                   const std::vector<Clause>& clauses);

 private:
  void add_rooms();
  void add_place(ObjectId id);
  void add_states();
  void add_bookkeeping();
  void locate(ObjectId id);
  VariableId add_variable(Variable variable, Domain domain, Value start = 0);
  [[nodiscard]] const Layout::Thing* thing(std::string_view id) const;
  [[nodiscard]] std::optional<Value> state_of(std::string_view id, std::string_view state) const;
  [[nodiscard]] When is_at_either_end(const Object& one) const;

  DomainId places_{};
  Span source_;
  std::map<std::string, ProseId> prose_;
};

/// Each adds the actions for its part of the game.
void add_travel(Workshop& shop);
void add_handling(Workshop& shop);
void add_puzzles(Workshop& shop);

/// What `feed bear` does, which `throw food` does too.
[[nodiscard]] std::vector<Clause> feeding_the_bear(Workshop& shop);

}  // namespace clew::cave
