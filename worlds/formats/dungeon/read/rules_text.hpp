#pragma once

// The little that clew reads of Magic's own notation and wording.

#include <optional>
#include <string_view>

namespace clew::dungeon {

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
