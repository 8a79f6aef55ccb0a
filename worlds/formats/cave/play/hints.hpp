#pragma once

#include "worlds/formats/cave/play/dwarves.hpp"

namespace clew::cave {

/// Notices that the player has been stuck at a puzzle for long enough to be offered help.
class Hints {
 public:
  Hints(const Playthrough& play, const Dwarves& dwarves)
      : play_(play), dwarves_(dwarves), progress_(play.database.hints.size()) {}

  /// Counts a prompt towards the hints from `first` on, and stops at one that is due. `last_object` is what
  /// the command before was about.
  [[nodiscard]] std::optional<std::size_t> count_prompt(std::size_t first, std::string_view last_object);

  void buy(std::size_t hint) { progress_[hint].is_bought = true; }

 private:
  struct Progress {
    int prompts = 0;
    bool is_bought = false;
  };

  enum class Need { now, maybe_soon, none };

  [[nodiscard]] Need need_for(std::string_view hint, std::string_view last_object) const;

  const Playthrough& play_;
  const Dwarves& dwarves_;
  std::vector<Progress> progress_;
};

}  // namespace clew::cave
