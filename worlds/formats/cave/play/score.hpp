#pragma once

#include "worlds/formats/cave/play/playthrough.hpp"

namespace clew::cave {

/// What the score depends on, apart from the things in the cave.
struct Conduct {
  bool has_gone_deep = false;
  int deaths = 0;
  int points_forfeited = 0;  ///< For instructions, hints and slowness.
  int turns = 0;
};

/// As the `score` command gives it, which is without the points for playing to the end.
[[nodiscard]] int score_of(const Playthrough& play, const Conduct& conduct);

void tell_score(Playthrough& play, const Conduct& conduct);
void tell_final_score(Playthrough& play, const Conduct& conduct, bool has_quit);

}  // namespace clew::cave
