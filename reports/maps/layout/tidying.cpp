#include <map>
#include <set>

#include "reports/maps/layout/annealer.hpp"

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
class Tidier : Annealer {
 public:
  Tidier(std::vector<Cell> cells, const std::vector<std::size_t>& rooms,
         const std::vector<Corridor>& corridors)
      : Annealer(std::move(cells), corridors, 1), rooms_(rooms) {}

  std::vector<Cell> run(Budget& budget) && {
    const auto is_perfect = [&](const Corridor& corridor) { return own_cost(corridor) < 1.5; };
    if (std::ranges::all_of(corridors_, is_perfect)) return std::move(cells_);
    const auto tries = static_cast<double>(kTriesForARoom * rooms_.size());
    for (std::size_t tried = 0;; ++tried) {
      const double done =
          std::max(static_cast<double>(tried) / tries, static_cast<double>(comparisons_) / kMostComparisons);
      if (done >= 1) return std::move(cells_);
      if (tried % 16 == 0) budget.require();
      try_move(kFirstHeat * std::pow(kLastHeat / kFirstHeat, done));
    }
  }

 private:
  [[nodiscard]] double own_cost(const Corridor& corridor) const {
    const Cell line = cells_[corridor.b] - cells_[corridor.a];
    return line.length() + corridor.misfit(line);
  }

  /// The part of the whole cost that moving the rooms in hand can change.
  double cost_around() {
    double cost = 0;
    const auto ends_moving = [&](const Corridor& corridor) {
      return is_moving_[corridor.a] + is_moving_[corridor.b];
    };
    for (const Corridor& corridor : corridors_) {
      const Cell a = cells_[corridor.a];
      const Cell b = cells_[corridor.b];
      const int ends = ends_moving(corridor);
      for (const std::size_t room : ends == 0 ? moving_ : rooms_)
        cost += runs_through(a, b, cells_[room]) ? kCostOfAHiddenLine : 0;
      comparisons_ += ends == 0 ? moving_.size() : rooms_.size() + corridors_.size();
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
  void try_move(double heat) {
    const std::size_t first = rooms_[below(rooms_.size())];
    const std::size_t anchor = any_neighbour(first);
    const std::size_t most = below(3) == 0 ? 1 + below(std::min<std::size_t>(rooms_.size(), 24)) : 1;
    take_up(first);
    take_up_wing(most, [&](std::size_t room) { return room != anchor; });
    const Cell base = cells_[below(2) == 0 ? first : any_neighbour(first)];
    const Cell step = base + any_step() - cells_[first];
    const auto displaced = std::ranges::find_if(rooms_, [&](std::size_t room) {
      return is_moving_[room] == 0 && std::ranges::any_of(moving_, [&](std::size_t one) {
               return cells_[one] + step == cells_[room];
             });
    });
    const bool swaps = displaced != rooms_.end();
    if (step != Cell{} && (!swaps || moving_.size() == 1)) {
      if (swaps) take_up(*displaced);
      const auto move = [&](Cell by) { swaps ? std::swap(cells_[first], cells_[*displaced]) : shift(by); };
      const double before = cost_around();
      move(step);
      if (cost_around() - before > allowance(heat)) move(-step);
    }
    put_down();
  }

  const std::vector<std::size_t>& rooms_;
  std::size_t comparisons_ = 0;
};

/// Where a part of this size makes the whole least larger, clear of the cells that are `used`.
Cell best_corner(const std::set<Cell>& used, Cell size, Budget& budget) {
  CellRect whole;
  for (const Cell cell : used) whole = whole.with(cell);
  Cheapest<Cell> best;
  for (int x = whole.most.x + 1; x >= whole.least.x; --x) {
    budget.require();
    for (int y = whole.least.y - size.y - 1; y <= whole.most.y; ++y) {
      const CellRect own{{x, y}, Cell{x, y} + size};
      // A cell is about twice as wide as it is high.
      const int cost = whole.with(own).size().dot({2, 1});
      if (cost < best.cost && std::ranges::none_of(used, [&](Cell cell) { return own.holds(cell); }))
        best.consider(own.least, cost);
    }
  }
  return best.place;
}

/// Moves a part there, and adds all that it spans to `used`.
void pack(std::vector<Cell>& cells, const std::vector<std::size_t>& rooms,
          const std::vector<Corridor>& corridors, std::set<Cell>& used, Budget& budget) {
  CellRect own;
  for (const std::size_t room : rooms) own = own.with(cells[room]);
  const Cell step = used.empty() ? -cells[rooms.front()] : best_corner(used, own.size(), budget) - own.least;
  for (const std::size_t room : rooms) used.insert(cells[room] = cells[room] + step);
  for (const Corridor& corridor : corridors) {
    budget.require();
    const CellRect span = CellRect().with(cells[corridor.a]).with(cells[corridor.b]);
    for (int x = span.least.x; x <= span.most.x; ++x) {
      for (int y = span.least.y; y <= span.most.y; ++y) used.insert({x, y});
    }
  }
}

}  // namespace

std::vector<Cell> tidy_layout(std::size_t count, const std::vector<Passage>& passages, Budget& budget) {
  std::vector<Cell> cells = layout_by_compass(count, passages, budget);
  const std::vector<Corridor> all = corridors_of(passages);
  const std::vector<std::size_t> part_of = connected_parts(count, all);
  std::map<std::size_t, std::pair<std::vector<std::size_t>, std::vector<Corridor>>> parts;
  for (std::size_t room = 0; room < count; ++room) parts[part_of[room]].first.push_back(room);
  for (const Corridor& corridor : all) parts[part_of[corridor.a]].second.push_back(corridor);
  std::set<Cell> used;
  for (std::size_t first = 0; first < count; ++first) {
    const auto& [rooms, corridors] = parts[part_of[first]];
    if (first != rooms.front()) continue;
    cells = Tidier(std::move(cells), rooms, corridors).run(budget);
    // A maze needs room for its labels.
    for (std::size_t i = 0; corridors.size() >= 2 * rooms.size() && i < rooms.size(); ++i)
      cells[rooms[i]] = cells[rooms[i]] * 2;
    pack(cells, rooms, corridors, used, budget);
  }
  return cells;
}

}  // namespace clew
