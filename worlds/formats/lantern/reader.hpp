#pragma once

// Lantern tales, from JavaScript or JSON, which is never run. docs/lantern.md gives the format and its rules.

#include "worlds/format.hpp"

namespace clew::lantern {

[[nodiscard]] Format format();

}  // namespace clew::lantern
