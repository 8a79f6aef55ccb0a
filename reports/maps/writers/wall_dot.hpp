#pragma once

#include "reports/maps/map.hpp"

namespace clew {

/// as_dot() for a wall map. Everything in it has its place, so Graphviz only sets the type and draws.
[[nodiscard]] std::string wall_dot(const Map& map, std::string_view id, Budget& budget);

}  // namespace clew
