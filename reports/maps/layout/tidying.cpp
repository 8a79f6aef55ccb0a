#include "reports/maps/layout/tidying.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "reports/maps/layout/corridors.hpp"
#include "graph/components.hpp"

namespace clew {
namespace {

// In cells of length.
constexpr double kCostOfACrossing = 2.5;
constexpr double kCostOfAHiddenLine = 6;
constexpr double kFirstHeat = 1.2;
constexpr double kLastHeat = 0.05;
constexpr std::size_t kTriesForARoom = 2500;
// In pairs compared: about a second.
constexpr std::size_t kMostComparisons = 400'000'000;

/// Simulated annealing of one connected part.
class Annealer {
 public:
  Annealer(std::vector<Cell>& cells, std::vector<std::size_t> rooms, std::vector<Corridor> corridors)
      : cells_(cells),
        rooms_(std::move(rooms)),
        corridors_(std::move(corridors)),
        neighbours_(cells.size()),
        is_moving_(cells.size()) {
    for (const Corridor& corridor : corridors_) {
      neighbours_[corridor.a].push_back(corridor.b);
      neighbours_[corridor.b].push_back(corridor.a);
    }
  }

  void run(Budget& budget) {
    const auto is_perfect = [&](const Corridor& corridor) { return own_cost(corridor) < 1.5; };
    if (std::ranges::all_of(corridors_, is_perfect)) return;
    const auto tries = static_cast<double>(kTriesForARoom * rooms_.size());
    for (std::size_t tried = 0;; ++tried) {
      const double done =
          std::max(static_cast<double>(tried) / tries, static_cast<double>(comparisons_) / kMostComparisons);
      if (done >= 1) return;
      if (tried % 16 == 0) budget.require();
      try_move(kFirstHeat * std::pow(kLastHeat / kFirstHeat, done));
    }
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  [[nodiscard]] double own_cost(const Corridor& corridor) const {
    const Cell line = cells_[corridor.b] - cells_[corridor.a];
    return std::sqrt(dot(line, line)) + corridor.misfit(line);
  }

  /// The part of the whole cost that moving these rooms together can change.
  double cost_around(const std::vector<std::size_t>& moving) {
    double cost = 0;
    const auto ends_moving = [&](const Corridor& corridor) {
      return is_moving_[corridor.a] + is_moving_[corridor.b];
    };
    for (const Corridor& corridor : corridors_) {
      const Cell a = cells_[corridor.a];
      const Cell b = cells_[corridor.b];
      const int ends = ends_moving(corridor);
      for (const std::size_t room : ends == 0 ? moving : rooms_)
        cost += runs_through(a, b, cells_[room]) ? kCostOfAHiddenLine : 0;
      comparisons_ += ends == 0 ? moving.size() : rooms_.size() + corridors_.size();
      if (ends == 0) continue;
      cost += own_cost(corridor);
      for (const Corridor& other : corridors_) {
        if (intersect(a, b, cells_[other.a], cells_[other.b]))
          cost += ends_moving(other) == 0 ? kCostOfACrossing : kCostOfACrossing / 2;
      }
    }
    return cost;
  }

  /// A room alone, or with what lies beyond it as seen from a neighbour: a wing moves only as a whole.
  std::vector<std::size_t> pick_rooms() {
    std::vector<std::size_t> moving{rooms_[below(rooms_.size())]};
    const std::vector<std::size_t>& near = neighbours_[moving[0]];
    const std::size_t anchor = near[below(near.size())];
    const std::size_t most = below(3) == 0 ? 1 + below(std::min<std::size_t>(rooms_.size(), 24)) : 1;
    is_moving_[moving[0]] = 1;
    for (std::size_t next = 0; next < moving.size(); ++next) {
      for (const std::size_t room : neighbours_[moving[next]]) {
        if (moving.size() < most && room != anchor && std::exchange(is_moving_[room], 1) == 0)
          moving.push_back(room);
      }
    }
    return moving;
  }

  void try_move(double heat) {
    std::vector<std::size_t> moving = pick_rooms();
    const std::vector<std::size_t>& near = neighbours_[moving[0]];
    const Cell base = below(2) == 0 ? cells_[moving[0]] : cells_[near[below(near.size())]];
    const int east = static_cast<int>(below(3)) - 1;
    const Cell step = base + Cell{east, static_cast<int>(below(3)) - 1} - cells_[moving[0]];
    const auto displaced = std::ranges::find_if(rooms_, [&](std::size_t room) {
      return is_moving_[room] == 0 &&
             std::ranges::any_of(moving, [&](std::size_t one) { return cells_[one] + step == cells_[room]; });
    });
    const bool swaps = displaced != rooms_.end();
    if (step != Cell{} && (!swaps || moving.size() == 1)) {
      if (swaps) is_moving_[moving.emplace_back(*displaced)] = 1;
      const auto shift = [&](Cell by) {
        if (swaps) return std::swap(cells_[moving[0]], cells_[moving[1]]);
        for (const std::size_t room : moving) cells_[room] = cells_[room] + by;
      };
      const double before = cost_around(moving);
      shift(step);
      if (cost_around(moving) - before > -heat * std::log(static_cast<double>(below(1'000'000) + 1) / 1e6))
        shift(Cell{} - step);
    }
    for (const std::size_t room : moving) is_moving_[room] = 0;
  }

  std::vector<Cell>& cells_;
  std::vector<std::size_t> rooms_;
  std::vector<Corridor> corridors_;
  std::vector<std::vector<std::size_t>> neighbours_;
  std::vector<char> is_moving_;
  std::mt19937 random_{1};
  std::size_t comparisons_ = 0;
};

/// Puts each part where it makes the whole least larger, clear of what the parts before it span.
class Packer {
 public:
  void place(std::vector<Cell>& cells, const std::vector<std::size_t>& rooms,
             const std::vector<Corridor>& corridors, Budget& budget) {
    Hull own;
    for (const std::size_t room : rooms) own.add(cells[room]);
    const Cell step =
        used_.empty() ? Cell{} - cells[rooms.front()] : best_corner(own.most - own.least, budget) - own.least;
    for (const std::size_t room : rooms) use(cells[room] = cells[room] + step);
    for (const Corridor& corridor : corridors) {
      budget.require();
      Hull span;
      span.add(cells[corridor.a]);
      span.add(cells[corridor.b]);
      for (int x = span.least.x; x <= span.most.x; ++x) {
        for (int y = span.least.y; y <= span.most.y; ++y) use({x, y});
      }
    }
  }

 private:
  void use(Cell cell) {
    used_.insert(cell);
    whole_.add(cell);
  }

  [[nodiscard]] Cell best_corner(Cell size, Budget& budget) const {
    std::optional<std::pair<int, Cell>> best;
    for (int x = whole_.most.x + 1; x >= whole_.least.x; --x) {
      budget.require();
      for (int y = whole_.least.y - size.y - 1; y <= whole_.most.y; ++y) {
        Hull grown = whole_;
        grown.add({x, y});
        grown.add(Cell{x, y} + size);
        // A cell is about twice as wide as it is high.
        const int cost = 2 * (grown.most.x - grown.least.x) + (grown.most.y - grown.least.y);
        const auto is_covered = [&](Cell cell) {
          return cell.x >= x && cell.x <= x + size.x && cell.y >= y && cell.y <= y + size.y;
        };
        if ((!best || cost < best->first) && std::ranges::none_of(used_, is_covered)) best = {cost, {x, y}};
      }
    }
    return best->second;
  }

  std::set<Cell> used_;
  Hull whole_;
};

}  // namespace

std::vector<Cell> tidied(std::vector<Cell> cells, const std::vector<Passage>& passages, Budget& budget) {
  const std::vector<Corridor> all = corridors_of(passages);
  Links links;
  for (const Corridor& corridor : all)
    links.insert(links.end(), {{corridor.a, corridor.b}, {corridor.b, corridor.a}});
  const std::vector<std::size_t> parts = components(cells.size(), links);
  Packer packer;
  std::set<std::size_t> done;
  for (const std::size_t part : parts) {
    if (!done.insert(part).second) continue;
    std::vector<std::size_t> rooms;
    for (std::size_t room = 0; room < cells.size(); ++room) {
      if (parts[room] == part) rooms.push_back(room);
    }
    std::vector<Corridor> corridors;
    for (const Corridor& corridor : all) {
      if (parts[corridor.a] == part) corridors.push_back(corridor);
    }
    Annealer(cells, rooms, corridors).run(budget);
    // A maze needs room for its labels.
    for (std::size_t i = 0; corridors.size() >= 2 * rooms.size() && i < rooms.size(); ++i)
      cells[rooms[i]] = cells[rooms[i]] + cells[rooms[i]];
    packer.place(cells, rooms, corridors, budget);
  }
  return cells;
}

}  // namespace clew
