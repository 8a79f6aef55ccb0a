#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/maps/map.hpp"
#include "support/budget.hpp"

namespace clew {

using Cell = Map::Node::Cell;

/// The step on a grid that a word such as "north", "sw" or "up" stands for.
struct Bearing {
  Cell step;
  bool is_exact = true;  ///< Up and down are only drawn as north and south.
};
[[nodiscard]] std::optional<Bearing> bearing_of(std::string_view word);

/// "NE" for "north-east" and "U" for "up". A word with no bearing stays as it is.
[[nodiscard]] std::string short_word(std::string_view word);

struct Passage {
  std::size_t from;
  std::size_t to;
  std::optional<Bearing> bearing;
};

/// A cell of its own for each room, with `first` at the origin. A passage keeps its bearing where the cell is
/// free, and otherwise takes the nearest that is.
[[nodiscard]] std::vector<Cell> lay_out(std::size_t rooms, const std::vector<Passage>& passages,
                                        std::size_t first, Budget& budget);

}  // namespace clew
