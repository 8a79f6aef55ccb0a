#pragma once

#include <vector>

#include "reports/maps/layout/compass.hpp"

namespace clew {

/// A cell of its own for each room of a wall map, with the first at the origin. `regions` has a number for
/// each room, and rooms that share one are kept together. The same input gives the same result.
///
/// tidied() mends a layout that is nearly right. This melts it first, which a hundred rooms with loops need,
/// unless every passage can simply be one step by the compass.
[[nodiscard]] std::vector<Cell> plotted(const std::vector<std::size_t>& regions,
                                        const std::vector<Passage>& passages, Budget& budget);

}  // namespace clew
