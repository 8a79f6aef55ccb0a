#pragma once

#include <map>
#include <string>

#include "reports/maps/map.hpp"

namespace clew {

/// A node's first line.
[[nodiscard]] std::string heading_of(const Map::Node& node);

/// "NE" for a step up and to the right.
[[nodiscard]] std::string compass_letters(Map::Node::Cell step);

/// Where the columns and rows of a map's cells lie, in points. Each is as large as its own boxes and labels
/// need.
struct Grid {
  explicit Grid(const Map& map);

  std::map<int, double> columns;
  std::map<int, double> rows;
};

}  // namespace clew
