#pragma once

// Which object a command is about. Each gives an object's id, or nothing.

#include <string_view>

#include "worlds/formats/cave/play/clocks.hpp"
#include "worlds/formats/cave/play/dwarves.hpp"
#include "worlds/formats/cave/play/playthrough.hpp"

namespace clew::cave {

/// What the word for `named` means here, if anything at hand.
[[nodiscard]] std::string_view object_in_reach(const Playthrough& play, const Dwarves& dwarves,
                                               std::string_view named);

/// What a verb by itself is taken to mean.
[[nodiscard]] std::string_view object_implied(const Playthrough& play, const Dwarves& dwarves,
                                              const Clocks& clocks, std::string_view verb);

/// All that an attack might be meant for. The axe is not thrown at the bird or the machine.
[[nodiscard]] std::vector<std::string_view> likely_victims(const Playthrough& play, const Dwarves& dwarves,
                                                           bool is_throw);

}  // namespace clew::cave
