#pragma once

// Places on a sheet, in points. As in Graphviz, y grows upward.

#include <algorithm>
#include <cmath>
#include <vector>

namespace clew {

struct Point {
  double x = 0;
  double y = 0;

  [[nodiscard]] Point operator+(Point other) const { return {x + other.x, y + other.y}; }
  [[nodiscard]] Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  [[nodiscard]] Point operator*(double factor) const { return {x * factor, y * factor}; }
  [[nodiscard]] double length() const { return std::sqrt(x * x + y * y); }
  /// The point `distance` along the line to `other`.
  [[nodiscard]] Point toward(Point other, double distance) const {
    const double whole = (other - *this).length();
    return whole == 0 ? *this : *this + (other - *this) * (distance / whole);
  }
};

using Polyline = std::vector<Point>;

struct Rect {
  Point least;
  Point most;

  [[nodiscard]] static Rect around(Point centre, Point size) {
    return {centre - size * 0.5, centre + size * 0.5};
  }
  [[nodiscard]] Point size() const { return most - least; }
  [[nodiscard]] Point centre() const { return (least + most) * 0.5; }
  [[nodiscard]] Rect grown(double by) const { return {least - Point{by, by}, most + Point{by, by}}; }
  [[nodiscard]] Rect joined(const Rect& other) const {
    return {{std::min(least.x, other.least.x), std::min(least.y, other.least.y)},
            {std::max(most.x, other.most.x), std::max(most.y, other.most.y)}};
  }
  [[nodiscard]] Point nearest_to(Point point) const {
    return {std::clamp(point.x, least.x, most.x), std::clamp(point.y, least.y, most.y)};
  }
  [[nodiscard]] bool holds(Point point) const {
    return point.x >= least.x && point.x <= most.x && point.y >= least.y && point.y <= most.y;
  }
  [[nodiscard]] double area_shared_with(const Rect& other) const {
    const double width = std::min(most.x, other.most.x) - std::max(least.x, other.least.x);
    return width <= 0
               ? 0
               : width * std::max(0.0, std::min(most.y, other.most.y) - std::max(least.y, other.least.y));
  }
};

}  // namespace clew
