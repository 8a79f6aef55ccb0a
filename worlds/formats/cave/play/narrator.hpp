#pragma once

#include <string>
#include <string_view>

#include "worlds/formats/cave/play/playthrough.hpp"

namespace clew::cave {

/// Says what the player sees and hears. A treasure is found by being described.
class Senses {
 public:
  explicit Senses(Playthrough& play) : play_(play), visits_(play.database.sites.size()) {}

  void describe_room();
  /// Makes the next description of this room the long one.
  void look_closer();
  void be_brief();
  void list_inventory();
  void listen(const std::string& magic_word);
  /// Returns false if there is nothing to read on it.
  [[nodiscard]] bool read(std::string_view object);

 private:
  static constexpr int kMostApologies = 3;

  void describe_things();

  Playthrough& play_;
  IdVector<LocationId, int> visits_;
  int visits_per_long_text_ = 5;
  int apologies_ = 0;
};

}  // namespace clew::cave
