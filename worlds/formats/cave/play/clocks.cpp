#include "worlds/formats/cave/play/clocks.hpp"

#include <fmt/format.h>

namespace clew::cave {

void Clocks::tick() {
  if (!play_.dice) return;
  for (const Threshold& limit : play_.database.turn_thresholds) {
    if (play_.turns - 1 != limit.threshold) continue;
    play_.points_forfeited += limit.point_loss;
    play_.say(limit.message);
  }
  const bool is_closing_in = play_.left_to_find() == 0 && play_.is_deep() && !play_.is_in("LOC_Y2");
  if (is_closing_in && !closing_turn_ && --turns_to_closing_ == 0) closing_turn_ = play_.turns;
  burn_lamp();
}

void Clocks::burn_lamp() {
  if (play_.is("LAMP", "LAMP_BRIGHT")) --lamp_life_;
  const bool is_at_hand = play_.is_here("LAMP");
  if (lamp_life_ <= kDimLampLife && is_at_hand) {
    const bool has_changed_batteries = play_.is("BATTERY", "DEAD_BATTERIES");
    if (play_.is_here("BATTERY") && !has_changed_batteries) {
      play_.tell("REPLACE_BATTERIES");
      play_.set("BATTERY", "DEAD_BATTERIES");
      lamp_life_ += kBatteryLife;
      has_warned_of_lamp_ = false;
    } else if (!std::exchange(has_warned_of_lamp_, true)) {
      play_.tell(has_changed_batteries      ? "MISSING_BATTERIES"
                 : play_.is_gone("BATTERY") ? "LAMP_DIM"
                                            : "GET_BATTERIES");
    }
  }
  if (lamp_life_ != 0) return;
  lamp_life_ = -1;
  play_.set("LAMP", "LAMP_DARK");
  if (is_at_hand) play_.tell("LAMP_OUT");
}

void Clocks::make_up_for_hint(int penalty) {
  if (lamp_life_ > kDimLampLife) lamp_life_ += std::int64_t{kDimLampLife} * penalty;
}

std::vector<std::string> Clocks::doubts() const {
  std::vector<std::string> doubts;
  if (closing_turn_) {
    doubts.push_back(
        fmt::format("the cave begins to close on turn {}, which clew does not model: it plays on as if the "
                    "cave stayed open",
                    *closing_turn_));
  }
  if (is_lamp_spent())
    doubts.emplace_back("the lamp has run out of power, but a verdict assumes that it can be lit again");
  return doubts;
}

}  // namespace clew::cave
