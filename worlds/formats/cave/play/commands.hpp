#pragma once

#include "worlds/formats/cave/play/clocks.hpp"
#include "worlds/formats/cave/play/dwarves.hpp"

namespace clew::cave {

/// What the game does once a command has been carried out.
enum class FollowUp {
  prompt,
  redescribe,
  pass_time,  ///< As after a move: the dwarves have their turn, and the dark its chance.
  ask_what,   ///< The verb waits for an object.
  refuse,     ///< With the verb's own message.
};

struct TwoWords {
  TypedWord first;
  TypedWord second;
};

/// `line` is as_typed(). A verb comes out first, and idioms such as "water plant" as what they stand for
/// here. Gives nothing if it has more than two words.
[[nodiscard]] std::optional<TwoWords> read_two_words(const Playthrough& play, const Vocabulary& vocabulary,
                                                     std::string_view line);

/// Finds the model's rule for a motion, or for a verb and an object, and runs it; or says why nothing
/// happens.
class Commands {
 public:
  Commands(Playthrough& play, Dwarves& dwarves, const Clocks& clocks)
      : play_(play), dwarves_(dwarves), clocks_(clocks) {}

  [[nodiscard]] FollowUp attempt(std::string_view verb, std::string_view object);
  [[nodiscard]] FollowUp attempt_alone(std::string_view verb);

  /// Takes the action for a motion, or for `back` the one that retraces the player's last. It never ends in a
  /// pit, since the dwarves have their turn before that is rolled. Returns false if there is no such way.
  bool walk(std::string_view motion);

  // Each gives an object's id, or nothing.
  /// What the word for `named` means here, if anything at hand.
  [[nodiscard]] std::string_view object_in_reach(std::string_view named) const;
  /// What a verb by itself is taken to mean.
  [[nodiscard]] std::string_view object_implied(std::string_view verb) const;

 private:
  /// All that an attack might be meant for. The axe is not thrown at the bird or the machine.
  [[nodiscard]] std::vector<std::string_view> likely_victims(bool is_throw) const;
  /// The key of a message. Empty if there is nothing more particular to say than the verb's own.
  [[nodiscard]] std::string_view why_refused(std::string_view verb, std::string_view object) const;
  FollowUp by_the_rules(std::string_view verb, std::string_view object);
  FollowUp take_liquid(std::string_view liquid);
  FollowUp pour(std::string_view object);
  FollowUp hurl(std::string_view object);
  FollowUp light_lamp();
  FollowUp attack_ogre();
  FollowUp attack_unnamed(bool is_throw);
  FollowUp fly();

  Playthrough& play_;
  Dwarves& dwarves_;
  const Clocks& clocks_;
};

}  // namespace clew::cave
