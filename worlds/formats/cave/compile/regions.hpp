#pragma once

#include <string>

#include "worlds/formats/cave/database.hpp"

namespace clew::cave {

/// For a map: "forest", "surface", "maze, all alike" and the like. The file does not divide the rest of the
/// cave, so each other room goes with the nearest landmark, or has no region if none leads to it.
[[nodiscard]] IdVector<LocationId, std::string> regions_of(const Database& database);

}  // namespace clew::cave
