#pragma once

#include "worlds/formats/cave/play/dwarves.hpp"

namespace clew::cave {

/// What runs down as commands are given: the lamp, the time to closing, the points for being quick, and the
/// time until a hint is offered. In a game without dice, they have no effect.
class Clocks {
 public:
  Clocks(Playthrough& play, const Dwarves& dwarves) : play_(play), dwarves_(dwarves) {}

  /// Before each command is carried out.
  void tick();
  /// Counts a prompt towards the hints from `first` on, and stops at one that is due. `last_object` is what
  /// the command before was about.
  [[nodiscard]] std::optional<std::size_t> count_prompt(std::size_t first, std::string_view last_object);

  void give_novice_lamp() { lamp_life_ = kNoviceLampLife; }
  void buy_hint(std::size_t hint);
  /// Gives the life that is left.
  std::int64_t drain_lamp(std::int64_t turns) { return lamp_life_ -= turns; }

  [[nodiscard]] bool is_lamp_spent() const { return lamp_life_ < 0; }
  [[nodiscard]] std::vector<std::string> doubts() const;

 private:
  static constexpr int kLampLife = 330;
  static constexpr int kNoviceLampLife = 1000;
  static constexpr int kBatteryLife = 2500;
  static constexpr int kDimLampLife = 30;
  static constexpr int kTurnsToClosing = 30;

  struct Progress {
    int prompts = 0;
    bool is_bought = false;
  };
  enum class Need { now, maybe_soon, none };

  [[nodiscard]] Need need_for(std::string_view hint, std::string_view last_object) const;

  Playthrough& play_;
  const Dwarves& dwarves_;
  std::vector<Progress> hints_{play_.database.hints.size()};
  std::int64_t lamp_life_ = kLampLife;
  bool has_warned_of_lamp_ = false;
  int turns_to_closing_ = kTurnsToClosing;
  std::optional<int> closing_turn_;
};

}  // namespace clew::cave
