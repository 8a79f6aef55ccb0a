#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "worlds/formats/cave/dice.hpp"
#include "worlds/formats/cave/game.hpp"
#include "worlds/model/world.hpp"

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
  [[nodiscard]] LocationId site_named(std::string_view id) const {
    return database.site(id).value_or(kLimbo);
  }
  [[nodiscard]] bool is_in(std::string_view site_id) const { return site().id == site_id; }
  [[nodiscard]] bool is_home_of(std::string_view object) const;
  [[nodiscard]] bool is_deep() const { return site().is_deep; }
  [[nodiscard]] bool is_dark() const;
  /// "WATER", "OIL" or nothing.
  [[nodiscard]] std::string_view liquid_here() const;
  [[nodiscard]] std::string_view liquid_in_bottle() const;

  [[nodiscard]] std::optional<ObjectId> find(std::string_view object) const;
  [[nodiscard]] bool is_carried(std::string_view object) const;
  /// In the room, and not carried.
  [[nodiscard]] bool is_at(std::string_view object) const;
  [[nodiscard]] bool is_here(std::string_view object) const { return is_carried(object) || is_at(object); }
  [[nodiscard]] bool is_gone(std::string_view object) const;
  [[nodiscard]] bool is_loose(std::string_view object) const;
  [[nodiscard]] bool lies_in(std::string_view object, std::string_view site_id) const;
  /// The one that arrived last comes first.
  [[nodiscard]] std::vector<std::string_view> lying_at(LocationId place) const;
  /// Without what is in the bottle.
  [[nodiscard]] std::vector<std::string> carried() const;

  /// A position in the object's states, and in its lists of texts.
  [[nodiscard]] std::size_t state_of(std::string_view object) const;
  [[nodiscard]] bool is(std::string_view object, std::string_view state_id) const;

  /// A treasure that has not been found.
  [[nodiscard]] bool is_unseen(std::string_view object) const;
  void discover(std::string_view object);
  /// The game's own count, which misses a treasure that was first handled in the dark.
  [[nodiscard]] int left_to_find() const { return left_to_find_; }

  /// The model has a gem seen on arrival, but a knife or the pirate can come between.
  void reconcile_gems();

  /// The model's rule for a command as things stand, or null.
  [[nodiscard]] const Case* case_of(std::string_view verb, std::string_view object) const;
  /// Runs an outcome of the model's, and says its prose.
  void run(const Outcome& outcome);
  // For events that the model leaves out.
  void put(std::string_view object, LocationId place);
  void set(std::string_view object, std::string_view state_id);
  void list_first(std::string_view object);

  /// `fillers` go in turn where the text has %d or %s.
  void say(std::string_view text, const std::vector<std::string>& fillers = {});
  void tell(std::string_view message, const std::vector<std::string>& fillers = {});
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

 private:
  /// What the model does not keep of an object.
  struct Aside {
    std::size_t state = 0;
    std::size_t arrival = 0;
    bool is_unseen = false;
  };

  [[nodiscard]] bool is_at(ObjectId object, const State& when) const;
  void note_handling(const Step& step);

  std::unordered_map<std::string_view, ObjectId> objects_;
  IdVector<ObjectId, Aside> asides_;
  std::size_t arrivals_ = 0;
  int left_to_find_ = 0;
};

}  // namespace clew::cave
