#pragma once

#include <vector>

#include "reports/maps/wall/sheet.hpp"
#include "support/budget.hpp"

namespace clew {

/// The line between two boxes of a wall map, for the edges both ways.
struct Track {
  struct End {
    std::size_t node = 0;
    const Map::Edge* exit = nullptr;  ///< The edge that leaves here, if one does.
    Map::Node::Cell heading;          ///< Of the line as it leaves.
  };

  End first;  ///< It has an exit.
  End last;
  Polyline points;  ///< From the border of one box to that of the other.
};

/// Lines that run at multiples of 45 degrees on the sheet's lattice, around the boxes. They keep apart, bend
/// and cross seldom, and leave a box by their exit's bearing where that costs little. `map` must outlive
/// them.
[[nodiscard]] std::vector<Track> tracks_of(const Map& map, const WallSheet& sheet, Budget& budget);

}  // namespace clew
