#include "reports/maps/wall/routing.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <queue>
#include <unordered_map>

namespace clew {
namespace {

using Knot = Map::Node::Cell;

constexpr std::array<Knot, 8> kHeadings{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
// In steps of the lattice.
constexpr double kTollForBending = 2.2;
constexpr double kTollForCrossing = 9;
constexpr double kTollForSharing = 40;
constexpr double kTollForGrazing = 0.8;
constexpr double kTollForAWrongSide = 3;
constexpr double kTollForLeavingOffCentre = 2.5;
// In points.
constexpr double kClearance = 3;
constexpr double kElbowRoom = 12;
constexpr std::size_t kNoBox = SIZE_MAX;

Knot stepped(Knot knot, std::size_t heading, int times = 1) {
  return {knot.x + times * kHeadings[heading].x, knot.y + times * kHeadings[heading].y};
}

double steps_between(Knot a, Knot b) {
  const int across = std::abs(a.x - b.x);
  const int along = std::abs(a.y - b.y);
  return std::max(across, along) + 0.4 * std::min(across, along);
}

/// A* over a knot and the heading that it was reached by, one line after another.
class TrackLayer {
 public:
  TrackLayer(const WallSheet& sheet, Budget& budget)
      : sheet_(sheet),
        budget_(budget),
        size_{(sheet.cells.x - 1) * WallSheet::kFineness + 1,
              (sheet.cells.y - 1) * WallSheet::kFineness + 1} {
    const std::size_t knots = number_of(Knot{0, size_.y});
    budget.require(knots * (sizeof(std::size_t) + 5));
    owners_.assign(knots, kNoBox);
    is_grazing_.resize(knots);
    laid_.resize(4 * knots);
    for (std::size_t box = 0; box < sheet.boxes.size(); ++box) {
      for (const Knot knot : knots_near(box)) {
        const Rect& frame = sheet.boxes[box].frame;
        if (frame.grown(kClearance).holds(sheet.point_at(knot))) owners_[number_of(knot)] = box;
        if (frame.grown(kElbowRoom).holds(sheet.point_at(knot))) is_grazing_[number_of(knot)] = true;
      }
    }
  }

  void lay(Track& track) {
    const std::vector<Arrival> path = search(track);
    track.first.heading = kHeadings[path[1].heading];
    track.last.heading = stepped({}, path.back().heading, -1);
    for (std::size_t i = 0; i < path.size(); ++i) {
      if (i == 0 || i + 1 == path.size() || path[i].heading != path[i + 1].heading)
        track.points.push_back(sheet_.point_at(path[i].knot));
      if (i == 0) continue;
      for (const int back : {0, 1})
        laid_[half_step(path[i], back)] |= static_cast<std::uint8_t>(1U << path[i].heading % 4);
    }
    track.points.front() = on_border(track.first.node, track.points[1], track.points.front());
    track.points.back() =
        on_border(track.last.node, track.points[track.points.size() - 2], track.points.back());
  }

 private:
  struct Arrival {
    Knot knot;
    std::size_t heading = 0;
  };
  struct Visit {
    double cost = 0;
    Arrival before;
  };

  [[nodiscard]] std::size_t number_of(Knot knot) const {
    return static_cast<std::size_t>(knot.y) * static_cast<std::size_t>(size_.x) +
           static_cast<std::size_t>(knot.x);
  }
  [[nodiscard]] std::size_t number_of(const Arrival& one) const {
    return number_of(one.knot) * kHeadings.size() + one.heading;
  }
  /// Diagonals cross between knots, so lines are noted on a lattice twice as fine.
  [[nodiscard]] std::size_t half_step(const Arrival& one, int back) const {
    const Knot half = stepped({2 * one.knot.x, 2 * one.knot.y}, one.heading, -back);
    return number_of(Knot{half.x, 2 * half.y});
  }
  [[nodiscard]] Knot centre_of(std::size_t box) const {
    return {sheet_.boxes[box].cell.x * WallSheet::kFineness, sheet_.boxes[box].cell.y * WallSheet::kFineness};
  }

  [[nodiscard]] std::vector<Knot> knots_near(std::size_t box) const {
    constexpr int kReach = WallSheet::kFineness / 2;
    std::vector<Knot> knots;
    for (int y = -kReach; y <= kReach; ++y) {
      for (int x = -kReach; x <= kReach; ++x) knots.push_back({centre_of(box).x + x, centre_of(box).y + y});
    }
    return knots;
  }

  [[nodiscard]] Point on_border(std::size_t box, Point outside, Point inside) const {
    const Rect& frame = sheet_.boxes[box].frame;
    const double most = (inside - outside).length() + kElbowRoom;
    for (int step = 0; step < most; ++step) {
      if (const Point point = outside.toward(inside, step); frame.holds(point)) return point;
    }
    return frame.nearest_to(inside);
  }

  /// For leaving the box of `end` from `knot`, which is in it.
  [[nodiscard]] double toll_at(const Track::End& end, Knot knot, Knot heading) const {
    const Knot centre = centre_of(end.node);
    const int aside = std::abs((knot.x - centre.x) * heading.y - (knot.y - centre.y) * heading.x);
    const bool is_wrong = end.exit != nullptr && end.exit->bearing && *end.exit->bearing != heading;
    return (aside > 0 ? kTollForLeavingOffCentre + aside : 0) + (is_wrong ? kTollForAWrongSide : 0) +
           steps_between(knot, centre);
  }

  [[nodiscard]] double toll_for(const Arrival& next) const {
    double toll = steps_between({}, kHeadings[next.heading]) +
                  (is_grazing_[number_of(next.knot)] ? kTollForGrazing : 0);
    for (const int back : {0, 1}) {
      const unsigned laid = laid_[half_step(next, back)];
      if (laid != 0) toll += (laid >> next.heading % 4 & 1U) != 0 ? kTollForSharing : kTollForCrossing;
    }
    return toll;
  }

  /// From a knot in the first box to one in the last. There always is a path: boxes never touch.
  [[nodiscard]] std::vector<Arrival> search(const Track& track) const {
    std::unordered_map<std::size_t, Visit> visits;
    using Entry = std::tuple<double, Knot, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    const auto owner_of = [&](const Arrival& one) { return owners_[number_of(one.knot)]; };
    const auto guess = [&](const Arrival& one) {
      return owner_of(one) == track.last.node ? 0 : steps_between(one.knot, centre_of(track.last.node));
    };
    const auto step = [&](const Arrival& from, std::size_t heading, double cost) {
      const Arrival next{stepped(from.knot, heading), heading};
      if (next.knot.x < 0 || next.knot.y < 0 || next.knot.x >= size_.x || next.knot.y >= size_.y) return;
      if (owner_of(next) != kNoBox && owner_of(next) != track.last.node) return;
      cost += toll_for(next) +
              (owner_of(next) == kNoBox ? 0 : toll_at(track.last, next.knot, stepped({}, heading, -1)));
      const auto [known, is_new] = visits.try_emplace(number_of(next));
      if (!is_new && known->second.cost <= cost) return;
      known->second = {cost, from};
      open.emplace(cost + guess(next), next.knot, heading);
    };
    for (const Knot knot : knots_near(track.first.node)) {
      for (std::size_t heading = 0; owner_of({knot}) == track.first.node && heading < kHeadings.size();
           ++heading)
        step({knot, heading}, heading, toll_at(track.first, knot, kHeadings[heading]));
    }
    std::vector<Arrival> path;
    for (std::size_t taken = 0; path.empty(); ++taken) {
      if (taken % 256 == 0) budget_.require();
      const Arrival here{std::get<1>(open.top()), std::get<2>(open.top())};
      open.pop();
      if (owner_of(here) == track.last.node) path.push_back(here);
      const double cost = visits.at(number_of(here)).cost;
      for (int turn = -2; path.empty() && turn <= 2; ++turn)
        step(here, (here.heading + static_cast<std::size_t>(8 + turn)) % 8,
             cost + (turn == 0 ? 0 : kTollForBending * (1 + std::abs(turn)) / 2));
    }
    while (owner_of(path.back()) != track.first.node)
      path.push_back(visits.at(number_of(path.back())).before);
    std::ranges::reverse(path);
    return path;
  }

  const WallSheet& sheet_;
  Budget& budget_;
  Knot size_;
  std::vector<std::size_t> owners_;
  std::vector<bool> is_grazing_;
  std::vector<std::uint8_t> laid_;  ///< A bit for each of the four slopes.
};

}  // namespace

std::vector<Track> tracks_of(const Map& map, const WallSheet& sheet, Budget& budget) {
  std::vector<Track> tracks;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> numbers;
  for (const Map::Edge& edge : map.edges) {
    const auto [known, is_new] = numbers.try_emplace(std::minmax(edge.from, edge.to), tracks.size());
    if (is_new) tracks.push_back({{edge.from, &edge}, {edge.to}});
    if (!is_new) tracks[known->second].last.exit = &edge;
  }
  // Short lines have the least choice, so they pick first.
  std::ranges::stable_sort(tracks, {}, [&](const Track& track) {
    return steps_between(sheet.boxes[track.first.node].cell, sheet.boxes[track.last.node].cell);
  });
  TrackLayer layer(sheet, budget);
  for (Track& track : tracks) layer.lay(track);
  return tracks;
}

}  // namespace clew
