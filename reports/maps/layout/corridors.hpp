#pragma once

// What makes an arrangement of rooms on a grid good or bad.

#include <algorithm>
#include <climits>
#include <vector>

#include "reports/maps/layout/compass.hpp"

namespace clew {

[[nodiscard]] inline Cell operator+(Cell a, Cell b) { return {a.x + b.x, a.y + b.y}; }
[[nodiscard]] inline Cell operator-(Cell a, Cell b) { return {a.x - b.x, a.y - b.y}; }
[[nodiscard]] inline int cross(Cell a, Cell b) { return a.x * b.y - a.y * b.x; }
[[nodiscard]] inline int dot(Cell a, Cell b) { return a.x * b.x + a.y * b.y; }

[[nodiscard]] inline bool runs_through(Cell from, Cell to, Cell room) {
  const Cell line = to - from;
  const int along = dot(room - from, line);
  const int aside = cross(room - from, line);
  return along > 0 && along < dot(line, line) && 7 * aside * aside < dot(line, line);
}

[[nodiscard]] inline bool intersect(Cell a, Cell b, Cell c, Cell d) {
  return cross(b - a, c - a) * cross(b - a, d - a) < 0 && cross(d - c, a - c) * cross(d - c, b - c) < 0;
}

/// The least rectangle that holds some cells.
struct Hull {
  Cell least{INT_MAX / 2, INT_MAX / 2};
  Cell most{INT_MIN / 2, INT_MIN / 2};

  void add(Cell cell) {
    least = {std::min(least.x, cell.x), std::min(least.y, cell.y)};
    most = {std::max(most.x, cell.x), std::max(most.y, cell.y)};
  }
};

/// All the passages between two rooms.
struct Corridor {
  std::size_t a;
  std::size_t b;
  std::vector<Bearing> bearings;  ///< From `a`.

  /// How badly `line`, from `a` to `b`, keeps the bearings, in cells of length.
  [[nodiscard]] double misfit(Cell line) const;
};

[[nodiscard]] std::vector<Corridor> corridors_of(const std::vector<Passage>& passages);

}  // namespace clew
