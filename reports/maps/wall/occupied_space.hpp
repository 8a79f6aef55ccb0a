#pragma once

#include <limits>
#include <vector>

#include "reports/maps/wall/geometry.hpp"
#include "support/budget.hpp"

namespace clew {

/// What is on a sheet so far, so that what comes next can keep off it.
class Clearings {
 public:
  /// The cheapest of the places that it has been shown.
  struct Spot {
    double cost = std::numeric_limits<double>::infinity();
    Point place;

    void consider(Point other, double price) {
      if (price < cost) *this = {price, other};
    }
  };

  void take(const Rect& rect) { taken_.push_back(rect); }
  void take(const Polyline& line);

  /// How much of `rect` is taken, in square points.
  [[nodiscard]] double clutter_in(const Rect& rect) const;
  /// All that is taken. There must be something.
  [[nodiscard]] Rect extent() const;

  /// A place for a label beside `line`, as near as it can to the point `along` it.
  [[nodiscard]] Spot spot_beside(const Polyline& line, double along, Point size) const;
  /// Takes a place for a panel that leaves the sheet small and of a paper's shape, and is near to `wish`.
  Point place_panel(Point size, Point wish, Budget& budget);

 private:
  std::vector<Rect> taken_;
};

[[nodiscard]] double length_of(const Polyline& line);
[[nodiscard]] Point point_along(const Polyline& line, double distance);

}  // namespace clew
