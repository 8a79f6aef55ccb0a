#pragma once

#include "worlds/format.hpp"

namespace clew::maze {

[[nodiscard]] Format format();

}  // namespace clew::maze
