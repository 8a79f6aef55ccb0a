#include "reports/maps/layout/compass.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>

#include "reports/maps/writers/grid.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

class Layout {
 public:
  Layout(std::size_t rooms, const std::vector<Passage>& passages, Budget& budget)
      : budget_(budget), cells_(rooms), passages_at_(rooms) {
    for (const Passage& passage : passages) {
      for (const std::size_t room : {passage.from, passage.to}) passages_at_[room].push_back(&passage);
    }
  }

  std::vector<Cell> run(std::size_t first) && {
    place(first, {});
    for (std::size_t placed = 1, unplaced = 0; placed < cells_.size(); ++placed) {
      if (const Passage* next = surest()) {
        const bool is_forward = cells_[next->from].has_value();
        const Cell step = next->bearing ? next->bearing->step : Cell{};
        place(is_forward ? next->to : next->from, best_cell(*cells_[is_forward ? next->from : next->to],
                                                            is_forward ? step : Cell{-step.x, -step.y}));
      } else {
        // What no passage leads to starts afresh, east of all else.
        while (cells_[unplaced]) ++unplaced;
        place(unplaced, {taken_.rbegin()->x + 1, 0});
      }
    }
    std::vector<Cell> cells;
    for (const auto& cell : cells_) cells.push_back(*cell);
    return cells;
  }

 private:
  void place(std::size_t room, Cell cell) {
    taken_.insert(*(cells_[room] = cell));
    for (const Passage* passage : passages_at_[room])
      open_.emplace(!passage->bearing ? 2 : passage->bearing->is_exact ? 0 : 1, passage);
  }

  /// Of the passages with one end placed, one whose bearing is most certain, so that it gets first pick.
  const Passage* surest() {
    for (; !open_.empty(); open_.erase(open_.begin())) {
      const Passage* passage = open_.begin()->second;
      if (!cells_[passage->from] || !cells_[passage->to]) return passage;
    }
    return nullptr;
  }

  [[nodiscard]] Cell best_cell(Cell from, Cell step) const {
    constexpr double kCostOfTurning = 5;
    for (int reach = 2;; ++reach) {
      budget_.require();
      std::optional<std::pair<double, Cell>> best;
      for (int y = reach; y >= -reach; --y) {
        for (int x = reach; x >= -reach; --x) {
          const Cell cell{from.x + x, from.y + y};
          if (taken_.contains(cell)) continue;
          const double length = std::hypot(x, y);
          const double turn =
              step == Cell{} ? 0 : 1 - (x * step.x + y * step.y) / length / std::hypot(step.x, step.y);
          const bool is_hidden =
              x % 2 == 0 && y % 2 == 0 && taken_.contains({from.x + x / 2, from.y + y / 2});
          const double cost = length + kCostOfTurning * turn + (is_hidden ? 2 : 0);
          if (!best || cost < best->first) best = {cost, cell};
        }
      }
      if (best) return best->second;
    }
  }

  Budget& budget_;
  std::vector<std::optional<Cell>> cells_;
  std::vector<std::vector<const Passage*>> passages_at_;
  /// Those with an end placed, by their doubt and then in order.
  std::set<std::pair<int, const Passage*>> open_;
  std::set<Cell> taken_;
};

}  // namespace

std::optional<Bearing> bearing_of(std::string_view word) {
  static const std::map<std::string, Cell> kPoints{{"n", {0, 1}},   {"s", {0, -1}},  {"e", {1, 0}},
                                                   {"w", {-1, 0}},  {"ne", {1, 1}},  {"nw", {-1, 1}},
                                                   {"se", {1, -1}}, {"sw", {-1, -1}}};
  std::string rest;
  for (const char c : word) {
    if (c != '-' && c != '_' && c != ' ') rest += ascii_lower(c);
  }
  if (rest == "up" || rest == "u") return Bearing{{0, 1}, false};
  if (rest == "down" || rest == "d") return Bearing{{0, -1}, false};
  for (const std::string_view point : {"north", "south", "east", "west"}) {
    if (const std::size_t at = rest.find(point); at != std::string::npos)
      rest.erase(at + 1, point.size() - 1);
  }
  const auto found = kPoints.find(rest);
  return found != kPoints.end() ? std::optional(Bearing{found->second}) : std::nullopt;
}

std::string short_word(std::string_view word) {
  const std::optional<Bearing> bearing = bearing_of(word);
  if (!bearing) return std::string(word);
  return bearing->is_exact ? compass_letters(bearing->step) : bearing->step.y > 0 ? "U" : "D";
}

std::vector<Cell> lay_out(std::size_t rooms, const std::vector<Passage>& passages, std::size_t first,
                          Budget& budget) {
  return Layout(rooms, passages, budget).run(first);
}

}  // namespace clew
