#include <array>
#include <cstdint>
#include <map>
#include <queue>
#include <unordered_map>

#include "reports/maps/wall/wall.hpp"

namespace clew {
namespace {

constexpr std::array<Cell, 8> kHeadings{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
// In steps of the lattice.
constexpr double kCostOfBending = 2.2;
constexpr double kCostOfCrossing = 9;
constexpr double kCostOfSharing = 40;
constexpr double kCostOfGrazing = 0.8;
constexpr double kCostOfAWrongSide = 3;
constexpr double kCostOfLeavingOffCentre = 2.5;
// In points.
constexpr double kClearance = 3;
constexpr double kElbowRoom = 12;
constexpr std::size_t kNoBox = SIZE_MAX;

double steps_between(Cell a, Cell b) {
  const int across = std::abs(a.x - b.x);
  const int along = std::abs(a.y - b.y);
  return std::max(across, along) + 0.4 * std::min(across, along);
}

/// A* over a point of the lattice and the heading that it was reached by, one line after another.
class Router {
 public:
  Router(const WallSheet& sheet, Budget& budget)
      : sheet_(sheet),
        budget_(budget),
        size_((sheet.cells - Cell{1, 1}) * WallSheet::kFineness + Cell{1, 1}) {
    const std::size_t points = number_of(Cell{0, size_.y});
    budget.require(points * (sizeof(std::size_t) + 5));
    owners_.assign(points, kNoBox);
    is_grazing_.resize(points);
    laid_.resize(4 * points);
    for (std::size_t box = 0; box < sheet.boxes.size(); ++box) {
      for (const Cell point : points_near(box)) {
        const Rect& frame = sheet.boxes[box].frame;
        if (frame.grown(kClearance).holds(sheet.point_at(point))) owners_[number_of(point)] = box;
        if (frame.grown(kElbowRoom).holds(sheet.point_at(point))) is_grazing_[number_of(point)] = true;
      }
    }
  }

  void lay(Connector& connector) {
    const std::vector<Arrival> path = search(connector.first, connector.last);
    Polyline& line = connector.first.line;
    connector.first.heading = kHeadings[path[1].heading];
    connector.last.heading = -kHeadings[path.back().heading];
    for (std::size_t i = 0; i < path.size(); ++i) {
      if (i == 0 || i + 1 == path.size() || path[i].heading != path[i + 1].heading)
        line.push_back(sheet_.point_at(path[i].point));
      if (i == 0) continue;
      for (const int back : {0, 1})
        laid_[half_step(path[i], back)] |= static_cast<std::uint8_t>(1U << path[i].heading % 4);
    }
    line.front() = on_border(connector.first.node, line[1], line.front());
    line.back() = on_border(connector.last.node, line[line.size() - 2], line.back());
    connector.last.line.assign(line.rbegin(), line.rend());
    const auto is_fatal = [](const Map::Edge* edge) {
      return edge != nullptr && edge->kind == Map::Edge::Kind::fatal;
    };
    connector.first.has_arrow = is_fatal(connector.last.exit);
    connector.last.has_arrow = connector.last.exit == nullptr || is_fatal(connector.first.exit);
  }

 private:
  struct Arrival {
    Cell point;
    std::size_t heading = 0;
  };
  struct Visit {
    double cost = 0;
    Arrival before;
  };

  [[nodiscard]] std::size_t number_of(Cell point) const {
    return static_cast<std::size_t>(point.y) * static_cast<std::size_t>(size_.x) +
           static_cast<std::size_t>(point.x);
  }
  [[nodiscard]] std::size_t number_of(const Arrival& one) const {
    return number_of(one.point) * kHeadings.size() + one.heading;
  }
  /// Diagonals cross between points, so lines are noted on a lattice twice as fine.
  [[nodiscard]] std::size_t half_step(const Arrival& one, int back) const {
    const Cell half = one.point * 2 - kHeadings[one.heading] * back;
    return number_of(Cell{half.x, 2 * half.y});
  }
  [[nodiscard]] Cell centre_of(std::size_t box) const {
    return sheet_.boxes[box].cell * WallSheet::kFineness;
  }

  [[nodiscard]] std::vector<Cell> points_near(std::size_t box) const {
    constexpr int kReach = WallSheet::kFineness / 2;
    std::vector<Cell> points;
    for (int y = -kReach; y <= kReach; ++y) {
      for (int x = -kReach; x <= kReach; ++x) points.push_back(centre_of(box) + Cell{x, y});
    }
    return points;
  }

  [[nodiscard]] Point on_border(std::size_t box, Point outside, Point inside) const {
    const Rect& frame = sheet_.boxes[box].frame;
    const double most = (inside - outside).length() + kElbowRoom;
    for (int step = 0; step < most; ++step) {
      if (const Point point = outside.toward(inside, step); frame.holds(point)) return point;
    }
    return {std::clamp(inside.x, frame.least.x, frame.most.x),
            std::clamp(inside.y, frame.least.y, frame.most.y)};
  }

  /// For leaving the box of `end` from `point`, which is in it.
  [[nodiscard]] double cost_at(const Connector::End& end, Cell point, Cell heading) const {
    const Cell centre = centre_of(end.node);
    const int aside = std::abs((point - centre).cross(heading));
    const bool is_wrong = end.exit != nullptr && end.exit->bearing && *end.exit->bearing != heading;
    return (aside > 0 ? kCostOfLeavingOffCentre + aside : 0) + (is_wrong ? kCostOfAWrongSide : 0) +
           steps_between(point, centre);
  }

  [[nodiscard]] double cost_of(const Arrival& next) const {
    double cost = steps_between({}, kHeadings[next.heading]) +
                  (is_grazing_[number_of(next.point)] ? kCostOfGrazing : 0);
    for (const int back : {0, 1}) {
      const unsigned laid = laid_[half_step(next, back)];
      if (laid != 0) cost += (laid >> next.heading % 4 & 1U) != 0 ? kCostOfSharing : kCostOfCrossing;
    }
    return cost;
  }

  /// From a point in the first box to one in the last. There always is a path: boxes never touch.
  [[nodiscard]] std::vector<Arrival> search(const Connector::End& first, const Connector::End& last) const {
    std::unordered_map<std::size_t, Visit> visits;
    using Entry = std::tuple<double, Cell, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    const auto owner_of = [&](const Arrival& one) { return owners_[number_of(one.point)]; };
    const auto guess = [&](const Arrival& one) {
      return owner_of(one) == last.node ? 0 : steps_between(one.point, centre_of(last.node));
    };
    const auto step = [&](const Arrival& from, std::size_t heading, double cost) {
      const Arrival next{from.point + kHeadings[heading], heading};
      if (!CellRect{{}, size_ - Cell{1, 1}}.holds(next.point)) return;
      if (owner_of(next) != kNoBox && owner_of(next) != last.node) return;
      cost += cost_of(next) + (owner_of(next) == kNoBox ? 0 : cost_at(last, next.point, -kHeadings[heading]));
      const auto [known, is_new] = visits.try_emplace(number_of(next));
      if (!is_new && known->second.cost <= cost) return;
      known->second = {cost, from};
      open.emplace(cost + guess(next), next.point, heading);
    };
    for (const Cell point : points_near(first.node)) {
      for (std::size_t heading = 0; owner_of({point}) == first.node && heading < kHeadings.size(); ++heading)
        step({point, heading}, heading, cost_at(first, point, kHeadings[heading]));
    }
    std::vector<Arrival> path;
    for (std::size_t taken = 0; path.empty(); ++taken) {
      if (taken % 256 == 0) budget_.require();
      const Arrival here{std::get<Cell>(open.top()), std::get<std::size_t>(open.top())};
      open.pop();
      if (owner_of(here) == last.node) path.push_back(here);
      const double cost = visits.at(number_of(here)).cost;
      for (int turn = -2; path.empty() && turn <= 2; ++turn)
        step(here, (here.heading + static_cast<std::size_t>(8 + turn)) % 8,
             cost + (turn == 0 ? 0 : kCostOfBending * (1 + std::abs(turn)) / 2));
    }
    while (owner_of(path.back()) != first.node) path.push_back(visits.at(number_of(path.back())).before);
    std::ranges::reverse(path);
    return path;
  }

  const WallSheet& sheet_;
  Budget& budget_;
  Cell size_;
  std::vector<std::size_t> owners_;
  std::vector<bool> is_grazing_;
  std::vector<std::uint8_t> laid_;  ///< A bit for each of the four slopes.
};

}  // namespace

std::vector<Connector> connectors_of(const Map& map, const WallSheet& sheet, Budget& budget) {
  std::vector<Connector> connectors;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> numbers;
  for (const Map::Edge& edge : map.edges) {
    const auto [known, is_new] = numbers.try_emplace(std::minmax(edge.from, edge.to), connectors.size());
    if (is_new) connectors.push_back({{edge.from, &edge}, {edge.to}});
    if (!is_new) connectors[known->second].last.exit = &edge;
  }
  // Short lines have the least choice, so they pick first.
  std::ranges::stable_sort(connectors, {}, [&](const Connector& connector) {
    return steps_between(sheet.boxes[connector.first.node].cell, sheet.boxes[connector.last.node].cell);
  });
  Router router(sheet, budget);
  for (Connector& connector : connectors) router.lay(connector);
  return connectors;
}

}  // namespace clew
