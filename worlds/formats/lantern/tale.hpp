#pragma once

#include "worlds/format.hpp"

namespace clew::lantern {

/// Finds the WORLD object, and turns it into a world.
[[nodiscard]] World read_tale(const Reading& reading);

/// It writes JSON in a JSON file, and JavaScript in a script. `world` must outlive it.
[[nodiscard]] std::unique_ptr<Patcher> make_patcher(const World& world);

}  // namespace clew::lantern
