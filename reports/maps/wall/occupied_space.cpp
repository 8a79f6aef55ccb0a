#include <iterator>
#include <numbers>

#include "reports/maps/wall/wall.hpp"

namespace clew {
namespace {

constexpr double kDotPitch = 4;
constexpr double kLabelGap = 3.5;
constexpr int kFarthestSlide = 16;
constexpr double kTableGap = 22;
constexpr int kTablePlaces = 64;

}  // namespace

double length_of(const Polyline& line) {
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) length += (line[i] - line[i - 1]).length();
  return length;
}

Point point_along(const Polyline& line, double distance) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    const double length = (line[i] - line[i - 1]).length();
    if (distance <= length) return line[i - 1].toward(line[i], distance);
    distance -= length;
  }
  return line.back();
}

void OccupiedSpace::take(const Polyline& line) {
  for (int dot = 0; dot * kDotPitch < length_of(line); ++dot)
    take(Rect::around(point_along(line, dot * kDotPitch), {kDotPitch, kDotPitch}));
}

double OccupiedSpace::clutter_in(const Rect& rect) const {
  double area = 0;
  for (const Rect& other : taken_) area += rect.area_shared_with(other);
  return area;
}

Rect OccupiedSpace::extent() const {
  Rect whole;
  for (const Rect& rect : taken_) whole = whole.with(rect);
  return whole;
}

Cheapest<Point> OccupiedSpace::spot_beside(const Polyline& line, double along, Point size) const {
  const Rect reach = Rect::around(point_along(line, along), size * 3).grown(kFarthestSlide * kDotPitch);
  OccupiedSpace near;
  std::ranges::copy_if(taken_, std::back_inserter(near.taken_),
                       [&](const Rect& rect) { return rect.area_shared_with(reach) > 0; });
  Cheapest<Point> best;
  for (int slide = -kFarthestSlide; slide <= kFarthestSlide; ++slide) {
    const double at = along + slide * kDotPitch;
    if (at < 0 || at + 1 > length_of(line)) continue;
    const Point foot = point_along(line, at);
    const Point ahead = Point().toward(point_along(line, at + 1) - foot, 1);
    for (const Point side : {ahead.turned(), -ahead.turned()}) {
      for (const double further : {0, 5, 12}) {
        const Point centre =
            foot + side * (kLabelGap + further + (std::abs(side.x) * size.x + std::abs(side.y) * size.y) / 2);
        // Above and to the right, where there is a choice.
        const double habit = side.x + 2 * side.y > 0 ? 0 : 1;
        best.consider(centre, 2 * near.clutter_in(Rect::around(centre, size).grown(1)) +
                                  std::abs(at - along) + 3 * further + habit);
      }
    }
  }
  return best;
}

Rect OccupiedSpace::place_table(Point size, Point wish, Budget& budget) {
  const Rect whole = extent();
  const Point margin = size * 0.5 + Point{kTableGap + 1, kTableGap + 1};
  const auto places = [&](double Point::*axis) {
    const double first = whole.least.*axis - margin.*axis;
    const double last = whole.most.*axis + margin.*axis;
    std::vector<double> all{whole.least.*axis + size.*axis / 2, whole.most.*axis - size.*axis / 2};
    for (int i = 0; i <= kTablePlaces; ++i) all.push_back(first + (last - first) * i / kTablePlaces);
    return all;
  };
  Cheapest<Point> best;
  for (const double x : places(&Point::x)) {
    budget.require();
    for (const double y : places(&Point::y)) {
      const Rect table = Rect::around({x, y}, size);
      const Point sheet = whole.with(table).size();
      const double paper = std::max(sheet.x, std::numbers::sqrt2 * sheet.y) + (sheet.x + sheet.y) / 2;
      const double cost = 10 * paper + (table.centre() - wish).length();
      const auto is_in_the_way = [&](const Rect& rect) {
        return rect.area_shared_with(table.grown(kTableGap)) > 0;
      };
      if (cost < best.cost && std::ranges::none_of(taken_, is_in_the_way)) best.consider({x, y}, cost);
    }
  }
  return taken_.emplace_back(Rect::around(best.place, size));
}

}  // namespace clew
