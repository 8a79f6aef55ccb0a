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

void Clocks::buy_hint(std::size_t hint) {
  const int penalty = play_.database.hints[hint].penalty;
  play_.say(play_.database.hints[hint].text);
  hints_[hint].is_bought = true;
  play_.points_forfeited += penalty;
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

std::optional<std::size_t> Clocks::count_prompt(std::size_t first, std::string_view last_object) {
  const std::vector<std::size_t>& on_offer = play_.site().hints;
  // A room without any hint stops the counts, where one with other hints resets them.
  if (on_offer.empty()) return std::nullopt;
  for (std::size_t hint = first; hint < hints_.size(); ++hint) {
    int& prompts = hints_[hint].prompts;
    prompts = contains(on_offer, hint) ? prompts + 1 : 0;
    if (hints_[hint].is_bought || prompts < play_.database.hints[hint].turns) continue;
    const Need need = need_for(play_.database.hints[hint].name, last_object);
    if (need != Need::maybe_soon) prompts = 0;
    return need == Need::now ? std::optional(hint) : std::nullopt;
  }
  return std::nullopt;
}

Clocks::Need Clocks::need_for(std::string_view hint, std::string_view last_object) const {
  const auto now_if = [](bool is_stuck, Need otherwise = Need::none) {
    return is_stuck ? Need::now : otherwise;
  };
  const auto has_left_no_marks = [&] {
    return play_.lying_at(play_.location()).empty() && play_.lying_at(play_.trail.last).empty() &&
           play_.lying_at(play_.trail.before_last).empty();
  };
  if (hint == "CAVE") return now_if(play_.is("GRATE", "GRATE_CLOSED") && !play_.is_here("KEYS"));
  if (hint == "BIRD")
    return now_if(play_.is_at("BIRD") && play_.is_carried("ROD") && last_object == "BIRD", Need::maybe_soon);
  if (hint == "SNAKE") return now_if(play_.is_here("SNAKE") && !play_.is_here("BIRD"));
  if (hint == "MAZE") return now_if(has_left_no_marks() && play_.state[play_.layout.held] > 1);
  if (hint == "DARK") return now_if(!play_.is_unseen("EMERALD") && play_.is_unseen("PYRAMID"));
  if (hint == "CLIFF") return now_if(!dwarves_.are_awake());
  if (hint == "WOODS") return now_if(has_left_no_marks(), Need::maybe_soon);
  if (hint == "JADE") return now_if(play_.left_to_find() == 1 && play_.is_unseen("JADE"));
  if (hint != "OGRE") return Need::now;
  if (dwarves_.are_all_dead()) return Need::none;
  return now_if(play_.is_here("OGRE") && dwarves_.count_here() == 0, Need::maybe_soon);
}

}  // namespace clew::cave
