#pragma once

// Which cell of a grid each room takes. compass.cpp places rooms one by one, by the bearings of their exits,
// and simulated annealing then improves on that. The same input gives the same result.

#include <optional>
#include <string>
#include <string_view>

#include "reports/maps/geometry.hpp"
#include "support/budget.hpp"

namespace clew {

/// The step on a grid that a word such as "north", "sw" or "up" stands for.
struct Bearing {
  Cell step;
  bool is_exact = true;  ///< Up and down are only drawn as north and south.
};
[[nodiscard]] std::optional<Bearing> bearing_of(std::string_view word);

/// "NE" for a step up and to the right.
[[nodiscard]] std::string compass_letters(Cell step);
/// "NE" for "north-east" and "U" for "up". A word with no bearing stays as it is.
[[nodiscard]] std::string short_word(std::string_view word);

struct Passage {
  std::size_t from;
  std::size_t to;
  std::optional<Bearing> bearing;
};

/// Each of these gives a room a cell of its own, with the first at the origin. Here a passage keeps its
/// bearing where the cell is free, and otherwise takes the nearest that is.
[[nodiscard]] std::vector<Cell> layout_by_compass(std::size_t rooms, const std::vector<Passage>& passages,
                                                  Budget& budget);
/// Mends that, if it is nearly right: fewer passages miss their bearing, cross, or run through a room, and
/// unconnected parts are packed close.
[[nodiscard]] std::vector<Cell> tidy_layout(std::size_t count, const std::vector<Passage>& passages,
                                            Budget& budget);
/// Starts much hotter, as a hundred rooms with loops need, unless every passage can simply be one step by the
/// compass. `regions` has a number for each room, and rooms that share one are kept together.
[[nodiscard]] std::vector<Cell> untangled_layout(const std::vector<std::size_t>& regions,
                                                 const std::vector<Passage>& passages, Budget& budget);

}  // namespace clew
