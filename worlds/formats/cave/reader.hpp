#pragma once

// Open Adventure's database, with the rules that the game keeps in code. An edit to the file cannot reach
// most of those, so there is no patcher.

#include "worlds/format.hpp"

namespace clew::cave {

[[nodiscard]] Format format();

}  // namespace clew::cave
