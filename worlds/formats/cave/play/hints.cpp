#include "worlds/formats/cave/play/hints.hpp"

namespace clew::cave {

std::optional<std::size_t> Hints::count_prompt(std::size_t first, std::string_view last_object) {
  const std::vector<std::size_t>& on_offer = play_.site().hints;
  // A room without any hint stops the counts, where one with other hints resets them.
  if (on_offer.empty()) return std::nullopt;
  for (std::size_t hint = first; hint < progress_.size(); ++hint) {
    int& prompts = progress_[hint].prompts;
    prompts = contains(on_offer, hint) ? prompts + 1 : 0;
    if (progress_[hint].is_bought || prompts < play_.database.hints[hint].turns) continue;
    const Need need = need_for(play_.database.hints[hint].name, last_object);
    if (need != Need::maybe_soon) prompts = 0;
    return need == Need::now ? std::optional(hint) : std::nullopt;
  }
  return std::nullopt;
}

Hints::Need Hints::need_for(std::string_view hint, std::string_view last_object) const {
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
