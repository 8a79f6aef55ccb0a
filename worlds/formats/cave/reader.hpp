#pragma once

// Open Adventure's database, with the rules that the game keeps in code. An edit to the file cannot reach
// most of those, so there is no patcher.
//
//   read/     takes the YAML into a Database, and checks it.
//   compile/  makes the variables and actions, and notes in a Game which stands for what.
//   play/     follows typed lines on those actions, and adds what they leave out: dwarves, clocks and score.

#include "worlds/format.hpp"

namespace clew::cave {

[[nodiscard]] Format format();

}  // namespace clew::cave
