#pragma once

#include "worlds/formats/lantern/shape.hpp"
#include "worlds/formats/lantern/unread.hpp"
#include "worlds/model/world.hpp"

namespace clew::lantern {

/// Turns the WORLD object into a model. If `shape` received an error, the model must not be used.
[[nodiscard]] World compile_tale(const Node& world, Shape& shape);

}  // namespace clew::lantern
