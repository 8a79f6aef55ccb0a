#pragma once

// Living Dungeon scenarios. docs/dungeon.md gives the format and its rules. The model is an abstraction, and
// a fix belongs in the rules text, so there is no patcher.

#include "worlds/format.hpp"

namespace clew::dungeon {

[[nodiscard]] Format format();

}  // namespace clew::dungeon
