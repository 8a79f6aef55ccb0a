#pragma once

#include "worlds/formats/cave/play/dwarves.hpp"

namespace clew::cave {

/// Says what the player sees and hears, and has scored. A treasure is found by being described.
class Narrator {
 public:
  Narrator(Playthrough& play, const Dwarves& dwarves)
      : play_(play), dwarves_(dwarves), visits_(play.database.sites.size()) {}

  void describe_room();
  /// Makes the next description of this room the long one.
  void look_closer();
  void be_brief();
  void list_inventory();
  void listen(const std::string& magic_word);
  /// Returns false if there is nothing to read on it.
  [[nodiscard]] bool read(std::string_view object);

  /// As the `score` command gives it, which is without the points for playing to the end.
  [[nodiscard]] int score() const;
  void tell_points(std::string_view message, int points);
  void tell_final_score(bool has_quit);

 private:
  static constexpr int kMostApologies = 3;

  Playthrough& play_;
  const Dwarves& dwarves_;
  IdVector<LocationId, int> visits_;
  int visits_per_long_text_ = 5;
  int apologies_ = 0;
};

}  // namespace clew::cave
