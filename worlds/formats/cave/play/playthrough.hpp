#pragma once

#include <set>

#include "worlds/formats/cave/game.hpp"
#include "worlds/formats/cave/vocabulary.hpp"

namespace clew::cave {

/// One game's state in the cave's own terms, and what has been said since the last line was typed.
///
/// Objects, locations, states and messages go by their ids. One that the file lacks is nowhere, or silent.
class Playthrough {
 public:
  /// The last two places that the player tried to leave.
  struct Trail {
    LocationId last = kLimbo;
    LocationId before_last = kLimbo;

    void leave(LocationId place) { before_last = std::exchange(last, place); }
  };

  Playthrough(const Game& compiled, const World& rules);

  [[nodiscard]] LocationId location() const { return layout.sites[state[layout.room]]; }
  [[nodiscard]] const Site& site() const { return database.sites[location()]; }

  [[nodiscard]] bool is_in(std::string_view site_id) const { return site().id == site_id; }
  [[nodiscard]] bool is_home_of(std::string_view object) const {
    return database.objects.named(object).place == location();
  }
  [[nodiscard]] bool is_deep() const { return site().is_deep; }
  [[nodiscard]] bool is_dark() const { return !site().is_lit && !(is_here("LAMP") && state_of("LAMP") != 0); }
  /// "WATER", "OIL" or nothing.
  [[nodiscard]] std::string_view liquid_here() const;
  [[nodiscard]] std::string_view liquid_in_bottle() const;

  [[nodiscard]] bool is_carried(std::string_view object) const {
    return holds_any(game.thing(object).carried, state);
  }
  /// In the room, and not carried.
  [[nodiscard]] bool is_at(std::string_view object) const { return holds_any(game.thing(object).at, state); }
  [[nodiscard]] bool is_here(std::string_view object) const { return is_carried(object) || is_at(object); }
  [[nodiscard]] bool is_gone(std::string_view object) const;
  [[nodiscard]] bool is_loose(std::string_view object) const {
    return holds_any(game.thing(object).loose, state);
  }
  [[nodiscard]] bool lies_in(std::string_view object, std::string_view site_id) const;
  /// The one that arrived last comes first.
  [[nodiscard]] std::vector<std::string_view> lying_at(LocationId place) const;
  /// Without what is in the bottle.
  [[nodiscard]] std::vector<std::string> carried() const;

  /// A position in the object's states, and in its lists of texts.
  [[nodiscard]] std::size_t state_of(std::string_view object) const;
  [[nodiscard]] bool is(std::string_view object, std::string_view state_id) const;

  [[nodiscard]] bool is_here_as(std::string_view object, std::string_view state_id) const {
    return is_here(object) && is(object, state_id);
  }

  /// A treasure that has not been found.
  [[nodiscard]] bool is_unseen(std::string_view object) const { return unseen_.contains(object); }
  void discover(std::string_view object) { left_to_find_ -= unseen_.erase(object); }
  /// The game's own count, which misses a treasure that was first handled in the dark.
  [[nodiscard]] std::size_t left_to_find() const { return left_to_find_; }

  /// The model has a gem seen on arrival, but a knife or the pirate can come between.
  void reconcile_gems();

  /// The model's rule for a command as things stand, or null.
  [[nodiscard]] const Case* case_of(std::string_view verb, std::string_view object) const;
  /// Runs an outcome of `rule`, unless that is null, and says its prose.
  void run(const Case* rule, std::size_t outcome = 0);
  // For events that the model leaves out.
  void put(std::string_view object, LocationId place);
  void set(std::string_view object, std::string_view state_id);
  void list_first(std::string_view object);

  /// `fillers` go in turn where the text has %d or %s.
  void say(std::string_view text, const std::vector<std::string>& fillers = {});
  void tell(std::string_view message, const std::vector<std::string>& fillers = {}) {
    say(database.message(message), fillers);
  }
  /// One of an object's texts: for its state, unless `position` picks another.
  void tell_of(std::string_view object, std::vector<std::string> Object::*texts,
               std::optional<std::size_t> position = std::nullopt,
               const std::vector<std::string>& fillers = {});

  const Game& game;
  const Database& database;
  const Layout& layout;
  const World& world;
  State state;
  std::optional<Dice> dice;  ///< From the `seed` line on.
  Trail trail;
  std::vector<std::string> said;
  int turns = 0;
  int deaths = 0;
  int points_forfeited = 0;  ///< For instructions, hints and slowness.

 private:
  [[nodiscard]] static bool holds_any(const Either& ways, const State& when);
  void note_handling(const Step& step);

  // What the model does not keep. The keys are the database's own ids.
  std::set<std::string_view> unseen_;
  std::map<std::string_view, Value> other_states_;
  IdVector<ObjectId, std::size_t> arrivals_;
  std::size_t last_arrival_;
  std::size_t left_to_find_ = 0;
};

}  // namespace clew::cave
