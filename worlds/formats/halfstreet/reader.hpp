#pragma once

// Halfstreet vaults: folders of markdown files. docs/formats/halfstreet.md gives the format and its rules.

#include "worlds/format.hpp"

namespace clew::halfstreet {

[[nodiscard]] Format format();

}  // namespace clew::halfstreet
