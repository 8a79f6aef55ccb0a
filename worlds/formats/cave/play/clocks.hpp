#pragma once

#include "worlds/formats/cave/play/playthrough.hpp"

namespace clew::cave {

/// What runs down as commands are given: the lamp, the time to closing, and the points for being quick.
/// In a game without dice, they stand still.
class Clocks {
 public:
  explicit Clocks(Playthrough& play) : play_(play) {}

  /// Before each command is carried out.
  void tick();

  void give_novice_lamp() { lamp_life_ = kNoviceLampLife; }
  void make_up_for_hint(int penalty);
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

  void burn_lamp();

  Playthrough& play_;
  std::int64_t lamp_life_ = kLampLife;
  bool has_warned_of_lamp_ = false;
  int turns_to_closing_ = kTurnsToClosing;
  std::optional<int> closing_turn_;
};

}  // namespace clew::cave
