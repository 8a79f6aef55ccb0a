#pragma once

// What stands beside the rooms on a wall map.

#include <string>

#include "reports/maps/wall/geometry.hpp"
#include "reports/maps/map.hpp"

namespace clew {

struct Placard {
  std::string markup;  ///< For an HTML-like label.
  Point size;
};

/// It explains the looks that occur, and says what was folded.
[[nodiscard]] Placard legend_of(const Map& map);
/// Every other row is shaded with `tint`.
[[nodiscard]] Placard panel_of(const Map::Inset& inset, std::string_view tint);

}  // namespace clew
