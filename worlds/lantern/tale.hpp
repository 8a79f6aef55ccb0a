#pragma once

#include "worlds/lantern/shape.hpp"
#include "worlds/lantern/unread.hpp"
#include "worlds/model.hpp"

namespace clew::lantern {

/// Turns the WORLD object into a model. If `shape` received an error, the model must not be used.
[[nodiscard]] Model compile_tale(const Node& world, Shape& shape);

}  // namespace clew::lantern
