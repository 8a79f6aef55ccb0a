#pragma once

// Cells of a grid, and places on a sheet in points. As in Graphviz, x grows to the east and y to the north.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace clew {

template <class Number>
struct Vector2 {
  Number x = 0;
  Number y = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the comparison with 0 for a pointer.
  auto operator<=>(const Vector2&) const = default;
  [[nodiscard]] Vector2 operator+(Vector2 other) const { return {x + other.x, y + other.y}; }
  [[nodiscard]] Vector2 operator-(Vector2 other) const { return {x - other.x, y - other.y}; }
  [[nodiscard]] Vector2 operator-() const { return {-x, -y}; }
  [[nodiscard]] Vector2 operator*(Number factor) const { return {x * factor, y * factor}; }
  [[nodiscard]] Number dot(Vector2 other) const { return x * other.x + y * other.y; }
  [[nodiscard]] Number cross(Vector2 other) const { return x * other.y - y * other.x; }
  [[nodiscard]] double length() const { return std::sqrt(dot(*this)); }
  /// A quarter turn anticlockwise.
  [[nodiscard]] Vector2 turned() const { return {-y, x}; }
  /// The point `distance` along the line to `other`.
  [[nodiscard]] Vector2 toward(Vector2 other, double distance) const {
    const double whole = (other - *this).length();
    return whole == 0 ? *this : *this + (other - *this) * (distance / whole);
  }
};

/// A rectangle with its border. It starts out empty.
template <class Number>
struct Rectangle {
  using Corner = Vector2<Number>;
  static constexpr Number kFar = std::numeric_limits<Number>::max() / 2;

  Corner least{kFar, kFar};
  Corner most{-kFar, -kFar};

  [[nodiscard]] static Rectangle around(Corner centre, Corner size) {
    return {centre - size * 0.5, centre + size * 0.5};
  }
  [[nodiscard]] Corner size() const { return most - least; }
  [[nodiscard]] Corner centre() const { return (least + most) * 0.5; }
  [[nodiscard]] Rectangle grown(Number by) const { return {least - Corner{by, by}, most + Corner{by, by}}; }
  [[nodiscard]] Rectangle with(const Rectangle& other) const {
    return {{std::min(least.x, other.least.x), std::min(least.y, other.least.y)},
            {std::max(most.x, other.most.x), std::max(most.y, other.most.y)}};
  }
  [[nodiscard]] Rectangle with(Corner point) const { return with(Rectangle{point, point}); }
  [[nodiscard]] bool holds(Corner point) const {
    return point.x >= least.x && point.x <= most.x && point.y >= least.y && point.y <= most.y;
  }
  [[nodiscard]] double area_shared_with(const Rectangle& other) const {
    const double width = std::min(most.x, other.most.x) - std::max(least.x, other.least.x);
    if (width <= 0) return 0;
    return width * std::max(0.0, std::min(most.y, other.most.y) - std::max(least.y, other.least.y));
  }
};

using Cell = Vector2<int>;
using CellRect = Rectangle<int>;
using Point = Vector2<double>;
using Rect = Rectangle<double>;
using Polyline = std::vector<Point>;

/// The first of the cheapest places that it has been shown.
template <class Place>
struct Cheapest {
  double cost = std::numeric_limits<double>::infinity();
  Place place{};

  void consider(const Place& other, double price) {
    if (price < cost) *this = {price, other};
  }
};

}  // namespace clew
