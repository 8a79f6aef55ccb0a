#pragma once

// Lantern tales, from JavaScript or JSON, which is never run. docs/formats/lantern.md gives the format and
// its rules.

#include "worlds/format.hpp"

namespace clew::lantern {

[[nodiscard]] Format format();

/// It writes JSON in a JSON file, and JavaScript in a script. `world` must outlive it.
[[nodiscard]] std::unique_ptr<Patcher> make_patcher(const World& world);

}  // namespace clew::lantern
