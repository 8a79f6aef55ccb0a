#pragma once

#include <string>
#include <vector>

#include "reports/maps/wall/occupied_space.hpp"
#include "reports/maps/wall/routing.hpp"

namespace clew {

/// The ground under the rooms of one region.
struct Tint {
  std::string region;
  std::string_view fill;
  std::string_view border;
  std::vector<Polyline> outlines;  ///< Closed, and with no holes.
  Lettering title;                 ///< Empty if the region is one box, which has its name.
  Point title_at;
};

/// The largest first, since one may lie within another. Takes places for the titles.
[[nodiscard]] std::vector<Tint> tints_of(const Map& map, const WallSheet& sheet,
                                         const std::vector<Track>& tracks, Clearings& clearings,
                                         Budget& budget);

}  // namespace clew
