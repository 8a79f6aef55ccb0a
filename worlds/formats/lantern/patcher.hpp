#pragma once

#include <memory>

#include "worlds/model/world.hpp"
#include "worlds/patcher.hpp"

namespace clew::lantern {

/// It writes JSON in a JSON file, and JavaScript in a script. `world` must outlive it.
[[nodiscard]] std::unique_ptr<Patcher> make_patcher(const World& world);

}  // namespace clew::lantern
