#pragma once

#include <vector>

#include "reports/maps/layout/compass.hpp"

namespace clew {

/// Improves a layout in which each room has a cell of its own: fewer passages that miss their bearing, cross,
/// or run through a room, and unconnected parts packed close. The same input gives the same result.
[[nodiscard]] std::vector<Cell> tidied(std::vector<Cell> cells, const std::vector<Passage>& passages,
                                       Budget& budget);

}  // namespace clew
