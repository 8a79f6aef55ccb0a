#pragma once

#include <vector>

#include "reports/maps/wall/text_block.hpp"
#include "reports/maps/map.hpp"

namespace clew {

/// The colours of a wall map. Each is dark enough to print in grey.
namespace ink {
inline constexpr std::string_view kPaper = "#fffdf6";
inline constexpr std::string_view kLine = "#3a352d";
inline constexpr std::string_view kFaint = "#77716a";
inline constexpr std::string_view kPrize = "#8a5a00";
inline constexpr std::string_view kGold = "#ffeaa0";
inline constexpr std::string_view kShortcut = "#5b3f94";
inline constexpr std::string_view kTerms = "#14568f";
inline constexpr std::string_view kAlarm = "#b3140f";
}  // namespace ink

/// Where the boxes of a wall map lie, and a lattice between them for its lines.
class WallSheet {
 public:
  using Cell = Map::Node::Cell;
  /// Points of the lattice from one cell to the next.
  static constexpr int kFineness = 8;

  struct Box {
    Lettering text;
    Rect frame;
    Cell cell;  ///< Counted from the sheet's corner.
  };

  explicit WallSheet(const Map& map);

  std::vector<Box> boxes;  ///< By node.
  Cell cells;              ///< How many there are each way, with an empty rim.

  [[nodiscard]] Point point_at(Cell lattice) const;
  /// Half way to each neighbour.
  [[nodiscard]] Rect area_of(Cell cell) const;
  [[nodiscard]] Cell cell_at(Point point) const;

 private:
  std::vector<double> rows_;
};

}  // namespace clew
