#pragma once

// Living Dungeon scenarios. docs/formats/dungeon.md gives the format and its rules. The model is an
// abstraction, and a fix belongs in the rules text, so there is no patcher.
//
//   document/  parses the JSON, and applies the settings. reader.cpp refuses private fields.
//   read/      takes the document into a Scenario, and checks it.
//   compile/   writes out a round of play as actions.

#include "worlds/format.hpp"

namespace clew::dungeon {

[[nodiscard]] Format format();

}  // namespace clew::dungeon
