// Simulated annealing in which rooms may share a cell, at a price that rises as it cools. Whole wings can
// then pass through each other, and so get out of a tangle that no single room can leave.

#include <map>
#include <set>

#include "reports/maps/layout/annealer.hpp"

namespace clew {
namespace {

// In cells of length. A line through a room evades the test for crossing, so it must cost more.
constexpr double kPriceOfCrossing = 4;
constexpr double kPriceOfHiding = 8;
constexpr double kPriceOfABend = 0.8;
constexpr double kPriceOfAStranger = 0.35;
constexpr double kFirstPriceOfSharing = 9;
constexpr double kLastPriceOfSharing = 24;
constexpr double kPriceOfLengthSquared = 0.1;
constexpr double kPullToTheMiddle = 0.007;
constexpr double kStretchBetweenRegions = 0.85;
constexpr double kWeightOfBearings = 1.4;

struct Cooling {
  double first_heat;
  double last_heat;
  std::size_t moves_for_a_room;
};
// Which side of each other the wings lie is settled early and by luck, so that is tried several times.
constexpr unsigned kHotRuns = 4;
constexpr unsigned kFirstSeed = 300;
constexpr Cooling kHotRun{6, 1, 1000};
constexpr Cooling kCoolRun{2.5, 0.15, 3000};
constexpr std::size_t kMostRoomsPaidFor = 120;
constexpr std::size_t kMovesBetweenCentrings = 1000;
// A move that makes the lines worse by more than this is not worth a look at what it would untangle.
constexpr double kMostUntangled = 6;

class Untangler : Annealer {
 public:
  Untangler(std::vector<Cell> cells, const std::vector<std::size_t>& regions,
            const std::vector<Corridor>& corridors, unsigned seed)
      : Annealer(std::move(cells), corridors, seed), regions_(regions) {}

  /// Gives what the result costs.
  double anneal(const Cooling& cooling, Budget& budget) {
    const std::size_t moves = cooling.moves_for_a_room * std::min(cells_.size(), kMostRoomsPaidFor);
    for (std::size_t move = 0; move < moves; ++move) {
      const double done = static_cast<double>(move) / static_cast<double>(moves);
      if (move % 16 == 0) budget.require();
      if (move % kMovesBetweenCentrings == 0) centre();
      price_of_sharing_ = kFirstPriceOfSharing + (kLastPriceOfSharing - kFirstPriceOfSharing) * done * done;
      try_move(cooling.first_heat + (cooling.last_heat - cooling.first_heat) * done);
    }
    double cost = 0;
    for (std::size_t room = 0; room < cells_.size(); ++room) {
      budget.require();
      take_up(room);
      cost += cost_of_lines() + cost_of_clashes();
      put_down();
    }
    return cost;
  }

  /// The price makes a shared cell rare, and this makes it impossible.
  std::vector<Cell> separated_cells() && {
    std::set<Cell> taken(cells_.begin(), cells_.end());
    std::set<Cell> seen;
    for (Cell& cell : cells_) {
      if (seen.insert(cell).second) continue;
      while (!taken.insert(cell).second) cell = cell + any_step();
    }
    return std::move(cells_);
  }

 private:
  void centre() {
    Cell sum;
    for (const Cell cell : cells_) sum = sum + cell;
    const auto count = static_cast<int>(cells_.size());
    for (Cell& cell : cells_) cell = cell - Cell{sum.x / count, sum.y / count};
  }

  /// Of the corridors that the move stretches, and of straying from the middle.
  [[nodiscard]] double cost_of_lines() const {
    double cost = 0;
    for (const std::size_t room : moving_) {
      cost +=
          kPullToTheMiddle * (3 * cells_[room].x * cells_[room].x + 2 * cells_[room].y * cells_[room].y) / 2;
      for (const Corridor* corridor : corridors_at_[room]) {
        if (is_moving_[corridor->beyond(room)] != 0) continue;
        const Cell line = cells_[corridor->b] - cells_[corridor->a];
        const bool is_straight = line.x == 0 || line.y == 0 || std::abs(line.x) == std::abs(line.y);
        const double stretch = regions_[corridor->a] == regions_[corridor->b] ? 1 : kStretchBetweenRegions;
        cost += line == Cell{}
                    ? price_of_sharing_
                    : stretch * (line.length() + kPriceOfLengthSquared * line.dot(line)) +
                          kWeightOfBearings * corridor->misfit(line) + (is_straight ? 0 : kPriceOfABend);
      }
    }
    return cost;
  }

  /// Of rooms and lines that get in each other's way, as far as the move can change that.
  double cost_of_clashes() {
    CellRect reach;
    moved_lines_.clear();
    for (const std::size_t room : moving_) {
      reach = reach.with(CellRect{cells_[room], cells_[room]}.grown(1));
      for (const Corridor* corridor : corridors_at_[room]) {
        const std::size_t other = corridor->beyond(room);
        reach = reach.with(cells_[other]);
        if (is_moving_[other] == 0 || room < other)
          moved_lines_.push_back({cells_[room], cells_[other], is_moving_[other] == 0});
      }
    }
    const auto is_near = [&](Cell a, Cell b) {
      return std::max(a.x, b.x) >= reach.least.x && std::min(a.x, b.x) <= reach.most.x &&
             std::max(a.y, b.y) >= reach.least.y && std::min(a.y, b.y) <= reach.most.y;
    };
    double cost = 0;
    for (std::size_t room = 0; room < cells_.size(); ++room) {
      if (reach.holds(cells_[room])) cost += clashes_with_room(room);
    }
    for (const Corridor& corridor : corridors_) {
      const Cell a = cells_[corridor.a];
      const Cell b = cells_[corridor.b];
      if (!is_near(a, b) || is_moving_[corridor.a] + is_moving_[corridor.b] > 0) continue;
      for (const std::size_t room : moving_) cost += runs_through(a, b, cells_[room]) ? kPriceOfHiding : 0;
      for (const Stroke& line : moved_lines_)
        cost += intersect(a, b, line.from, line.to) ? kPriceOfCrossing : 0;
    }
    for (const Stroke& line : moved_lines_) {
      if (!line.is_stretched) continue;
      for (const Stroke& other : moved_lines_) {
        if (intersect(line.from, line.to, other.from, other.to))
          cost += kPriceOfCrossing / (other.is_stretched ? 2 : 1);
      }
    }
    return cost;
  }

  [[nodiscard]] double clashes_with_room(std::size_t room) const {
    const bool stays = is_moving_[room] == 0;
    double cost = 0;
    for (const Stroke& line : moved_lines_) {
      if ((stays || line.is_stretched) && runs_through(line.from, line.to, cells_[room]))
        cost += kPriceOfHiding;
    }
    for (std::size_t i = 0; stays && i < moving_.size(); ++i) {
      const Cell gap = cells_[moving_[i]] - cells_[room];
      const int squared = gap.dot(gap);
      if (squared == 0) cost += price_of_sharing_;
      if (squared <= 2 && regions_[moving_[i]] != regions_[room]) cost += kPriceOfAStranger;
    }
    return cost;
  }

  void try_move(double heat) {
    const std::size_t room = below(cells_.size());
    const std::size_t anchor = corridors_at_[room].empty() ? below(cells_.size()) : any_neighbour(room);
    Cell step = any_step();
    if (below(2) == 0) step = step + cells_[anchor] - cells_[room];
    if (step == Cell{}) return;
    take_up(room);
    if (below(2) == 0) {
      // What lies beyond the room as seen from the anchor: some of it, its region's share, or all.
      const std::size_t fixed = below(8) == 0 ? room : anchor;
      const std::size_t kind = below(4);
      take_up_wing(kind < 2 ? 2 + below(8) : cells_.size() / 2, [&](std::size_t other) {
        return other != fixed && (kind != 2 || regions_[other] == regions_[room]);
      });
    }
    const double allowed = allowance(heat);
    double change = -cost_of_lines();
    shift(step);
    change += cost_of_lines();
    const bool is_hopeless = change > allowed + kMostUntangled;
    if (!is_hopeless) change += cost_of_clashes();
    shift(-step);
    if (!is_hopeless && change - cost_of_clashes() < allowed) shift(step);
    put_down();
  }

  struct Stroke {
    Cell from;
    Cell to;
    bool is_stretched;  ///< One end stays behind.
  };

  const std::vector<std::size_t>& regions_;
  std::vector<Stroke> moved_lines_;
  double price_of_sharing_ = 0;
};

/// Closes up rows and columns that hold no room.
void close_gaps(std::vector<Cell>& cells, int Cell::*axis) {
  std::map<int, int> ranks;
  for (const Cell& cell : cells) ranks[cell.*axis] = 0;
  int next = 0;
  for (auto& [place, rank] : ranks) rank = next++;
  for (Cell& cell : cells) cell.*axis = ranks[cell.*axis];
}

/// Whether all the rooms hang together, and each corridor is one step by its bearings that crosses no other.
bool is_flawless(const std::vector<Cell>& cells, const std::vector<Corridor>& corridors) {
  std::set<Cell> doubled_middles;
  for (const Corridor& corridor : corridors) {
    const Cell line = cells[corridor.b] - cells[corridor.a];
    if (line.dot(line) > 2 || corridor.bearings.empty() ||
        std::ranges::any_of(corridor.bearings,
                            [&](const Bearing& bearing) { return bearing.step != line; }) ||
        !doubled_middles.insert(cells[corridor.a] + cells[corridor.b]).second)
      return false;
  }
  return std::ranges::max(connected_parts(cells.size(), corridors)) == 0;
}

}  // namespace

std::vector<Cell> untangled_layout(const std::vector<std::size_t>& regions,
                                   const std::vector<Passage>& passages, Budget& budget) {
  const std::vector<Corridor> corridors = corridors_of(passages);
  std::vector<Cell> cells = layout_by_compass(regions.size(), passages, budget);
  if (is_flawless(cells, corridors)) return cells;
  std::vector<Untangler> tries;
  Cheapest<unsigned> best;
  for (unsigned i = 0; i < kHotRuns; ++i)
    best.consider(i, tries.emplace_back(cells, regions, corridors, kFirstSeed + i).anneal(kHotRun, budget));
  tries[best.place].anneal(kCoolRun, budget);
  cells = std::move(tries[best.place]).separated_cells();
  close_gaps(cells, &Cell::x);
  close_gaps(cells, &Cell::y);
  const Cell origin = cells.front();
  for (Cell& cell : cells) cell = cell - origin;
  return cells;
}

}  // namespace clew
