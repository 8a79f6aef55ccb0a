#pragma once

// What the two kinds of annealing share: what makes a layout good or bad, and how rooms are moved.

#include <map>
#include <random>
#include <utility>

#include "graph/components.hpp"
#include "reports/maps/layout/layout.hpp"

namespace clew {

[[nodiscard]] inline bool runs_through(Cell from, Cell to, Cell room) {
  const Cell line = to - from;
  const int along = (room - from).dot(line);
  const int aside = (room - from).cross(line);
  return along > 0 && along < line.dot(line) && 7 * aside * aside < line.dot(line);
}

[[nodiscard]] inline bool intersect(Cell a, Cell b, Cell c, Cell d) {
  return (b - a).cross(c - a) * (b - a).cross(d - a) < 0 && (d - c).cross(a - c) * (d - c).cross(b - c) < 0;
}

/// All the passages between two rooms.
struct Corridor {
  std::size_t a;
  std::size_t b;
  std::vector<Bearing> bearings;  ///< From `a`.

  [[nodiscard]] std::size_t beyond(std::size_t room) const { return a == room ? b : a; }
  /// How badly `line`, from `a` to `b`, keeps the bearings, in cells of length.
  [[nodiscard]] double misfit(Cell line) const {
    constexpr double kCostOfATurn = 4;
    constexpr double kCostOfALabel = 1.2;
    const double length = line.length();
    double cost = 0;
    for (const Bearing& bearing : bearings) {
      const double turn = 1 - line.dot(bearing.step) / length / bearing.step.length();
      const double own = kCostOfATurn * turn + (bearing.is_exact && turn > 1e-6 ? kCostOfALabel : 0);
      cost += (bearing.is_exact ? own : own / 3) / static_cast<double>(bearings.size());
    }
    return cost;
  }
};

[[nodiscard]] inline std::vector<Corridor> corridors_of(const std::vector<Passage>& passages) {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<Bearing>> bearings;
  for (const auto& [from, to, bearing] : passages) {
    std::vector<Bearing>& known = bearings[std::minmax(from, to)];
    if (bearing) known.push_back({from < to ? bearing->step : -bearing->step, bearing->is_exact});
  }
  std::vector<Corridor> corridors;
  for (auto& [ends, some] : bearings) corridors.push_back({ends.first, ends.second, std::move(some)});
  return corridors;
}

/// For each room, the number of its connected part.
[[nodiscard]] inline std::vector<std::size_t> connected_parts(std::size_t rooms,
                                                              const std::vector<Corridor>& corridors) {
  Links links;
  for (const Corridor& one : corridors) links.insert(links.end(), {{one.a, one.b}, {one.b, one.a}});
  return components(rooms, links);
}

/// Rooms on a grid, of which some are taken up to be moved together.
class Annealer {
 protected:
  /// `corridors` must outlive this.
  Annealer(std::vector<Cell> cells, const std::vector<Corridor>& corridors, unsigned seed)
      : cells_(std::move(cells)), corridors_(corridors), random_(seed) {
    for (const Corridor& corridor : corridors) {
      for (const std::size_t room : {corridor.a, corridor.b}) corridors_at_[room].push_back(&corridor);
    }
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }
  Cell any_step() { return {static_cast<int>(below(3)) - 1, static_cast<int>(below(3)) - 1}; }
  std::size_t any_neighbour(std::size_t room) {
    return corridors_at_[room][below(corridors_at_[room].size())]->beyond(room);
  }
  /// How much worse this move may make things.
  double allowance(double heat) { return -heat * std::log(static_cast<double>(below(1'000'000) + 1) / 1e6); }

  void take_up(std::size_t room) {
    if (std::exchange(is_moving_[room], 1) == 0) moving_.push_back(room);
  }
  /// Adds the rooms that are joined to those in hand and are `wanted`, the nearest first, up to `most` in
  /// all.
  template <class Wanted>
  void take_up_wing(std::size_t most, const Wanted& wanted) {
    for (std::size_t next = 0; next < moving_.size(); ++next) {
      for (const Corridor* corridor : corridors_at_[moving_[next]]) {
        if (const std::size_t room = corridor->beyond(moving_[next]); moving_.size() < most && wanted(room))
          take_up(room);
      }
    }
  }
  void shift(Cell by) {
    for (const std::size_t room : moving_) cells_[room] = cells_[room] + by;
  }
  void put_down() {
    for (const std::size_t room : moving_) is_moving_[room] = 0;
    moving_.clear();
  }

  std::vector<Cell> cells_;
  const std::vector<Corridor>& corridors_;
  std::vector<std::vector<const Corridor*>> corridors_at_{cells_.size()};
  std::vector<std::size_t> moving_;
  std::vector<char> is_moving_ = std::vector<char>(cells_.size());
  std::mt19937 random_;
};

}  // namespace clew
