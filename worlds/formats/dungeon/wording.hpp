#pragma once

// The little that clew reads of prose, and of Magic's own notation and wording.

#include <string>
#include <vector>

#include "worlds/source/words.hpp"

namespace clew::dungeon {

/// The words of prose, or of a name in snake, kebab or camel case, in lower case. Digits make a word of their
/// own.
[[nodiscard]] std::vector<std::string> lower_words(std::string_view text);

struct ManaCost {
  int value = 0;
  bool has_x = false;
};

/// Of symbols such as {3}, {G}, {W/U}, {2/B}, {R/P} and {X}, or of none at all.
[[nodiscard]] std::optional<ManaCost> parse_mana_cost(std::string_view cost);

enum class Harm { none, life_loss, damage };

/// What `text` plainly does to the Party at once. A sentence with a trigger, a condition or a denial does
/// nothing.
[[nodiscard]] Harm immediate_harm(std::string_view text);

}  // namespace clew::dungeon
