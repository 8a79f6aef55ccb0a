#pragma once

#include <string_view>

#include "worlds/formats/cave/play/clocks.hpp"
#include "worlds/formats/cave/play/dwarves.hpp"
#include "worlds/formats/cave/play/playthrough.hpp"

namespace clew::cave {

/// What the game does once a command has been carried out.
enum class Sequel {
  prompt,
  redescribe,
  pass_time,  ///< As after a move: the dwarves have their turn, and the dark its chance.
  ask_what,   ///< The verb waits for an object.
  refuse,     ///< With the verb's own message.
};

/// Finds the model's rule for a verb and an object, and runs it; or says why nothing happens.
class Deeds {
 public:
  Deeds(Playthrough& play, Dwarves& dwarves, const Clocks& clocks)
      : play_(play), dwarves_(dwarves), clocks_(clocks) {}

  [[nodiscard]] Sequel attempt(std::string_view verb, std::string_view object);
  [[nodiscard]] Sequel attempt_alone(std::string_view verb);

 private:
  Sequel by_the_rules(std::string_view verb, std::string_view object);
  Sequel take_liquid(std::string_view liquid);
  Sequel pour(std::string_view object);
  Sequel hurl(std::string_view object);
  Sequel light_lamp();
  Sequel attack_ogre();
  Sequel attack_unnamed(bool is_throw);
  Sequel fly();

  Playthrough& play_;
  Dwarves& dwarves_;
  const Clocks& clocks_;
};

}  // namespace clew::cave
