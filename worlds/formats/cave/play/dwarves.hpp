#pragma once

#include <array>

#include "worlds/formats/cave/play/playthrough.hpp"

namespace clew::cave {

/// The five dwarves and the pirate, whom the model leaves out. Without dice they wake, but never appear.
class Dwarves {
 public:
  explicit Dwarves(Playthrough& play);

  /// Their turn, after each move of the player's. Returns whether a knife has hit.
  [[nodiscard]] bool take_turn();

  [[nodiscard]] bool are_awake() const { return temper_ != kAsleep; }
  [[nodiscard]] bool are_all_dead() const;
  [[nodiscard]] std::size_t count_here() const;
  /// One who follows the player has just come from `destination`.
  [[nodiscard]] bool block(LocationId destination) const;

  /// The player throws the axe. One must be here.
  void face_axe();
  /// Those who are here run from the ogre.
  void flee();
  void take_offence() { temper_ += 2; }

  /// The player names a knife. Returns whether some were thrown here since they last did.
  [[nodiscard]] bool explain_knives() {
    return knives_ == play_.location() && std::exchange(knives_, std::nullopt);
  }
  void forget_distant_knives();

 private:
  struct Walker {
    LocationId place = kLimbo;
    LocationId came_from = kLimbo;
    bool is_following = false;
  };

  // From kThrowing on, each step makes their aim better.
  static constexpr std::size_t kAsleep = 0;
  static constexpr std::size_t kLurking = 1;
  static constexpr std::size_t kRoaming = 2;
  static constexpr std::size_t kThrowing = 3;

  void maybe_show_themselves();
  /// Returns whether the walker ends up with the player.
  bool walk(Walker& walker);
  void meet_pirate();

  Playthrough& play_;
  std::array<Walker, 5> dwarves_;
  Walker pirate_;
  std::size_t temper_ = kAsleep;
  bool has_lost_one_ = false;
  std::optional<LocationId> knives_;
};

}  // namespace clew::cave
