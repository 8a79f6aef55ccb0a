#include <map>
#include <set>

#include "reports/maps/layout/layout.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

/// The free cell near `from` that is best for a passage in the direction `step`.
Cell best_cell(const std::set<Cell>& taken, Cell from, Cell step, Budget& budget) {
  constexpr double kCostOfTurning = 5;
  Cheapest<Cell> best;
  for (int reach = 2; std::isinf(best.cost); ++reach) {
    budget.require();
    for (int y = reach; y >= -reach; --y) {
      for (int x = reach; x >= -reach; --x) {
        if (taken.contains(from + Cell{x, y})) continue;
        const double length = std::hypot(x, y);
        const double turn = step == Cell{} ? 0 : 1 - step.dot({x, y}) / length / std::hypot(step.x, step.y);
        const bool is_hidden = x % 2 == 0 && y % 2 == 0 && taken.contains(from + Cell{x / 2, y / 2});
        best.consider(from + Cell{x, y}, length + kCostOfTurning * turn + (is_hidden ? 2 : 0));
      }
    }
  }
  return best.place;
}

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

std::string compass_letters(Cell step) {
  return std::string(step.y > 0 ? "N" : step.y < 0 ? "S" : "") + (step.x > 0 ? "E" : step.x < 0 ? "W" : "");
}

std::string short_word(std::string_view word) {
  const std::optional<Bearing> bearing = bearing_of(word);
  if (!bearing) return std::string(word);
  return bearing->is_exact ? compass_letters(bearing->step) : bearing->step.y > 0 ? "U" : "D";
}

std::vector<Cell> layout_by_compass(std::size_t rooms, const std::vector<Passage>& passages, Budget& budget) {
  std::vector<std::vector<const Passage*>> passages_at(rooms);
  for (const Passage& passage : passages) {
    for (const std::size_t room : {passage.from, passage.to}) passages_at[room].push_back(&passage);
  }
  std::vector<Cell> cells(rooms);
  std::vector<bool> is_placed(rooms);
  std::set<Cell> taken;
  // Passages with an end placed. Those whose bearing is most certain get first pick.
  std::set<std::pair<int, const Passage*>> open;
  const auto place = [&](std::size_t room, Cell cell) {
    taken.insert(cells[room] = cell);
    is_placed[room] = true;
    for (const Passage* one : passages_at[room])
      open.emplace(!one->bearing ? 2 : one->bearing->is_exact ? 0 : 1, one);
  };
  for (std::size_t room = 0; room < rooms; ++room) {
    // What no passage leads to starts afresh, east of all else.
    if (!is_placed[room]) place(room, {taken.empty() ? 0 : taken.rbegin()->x + 1, 0});
    while (!open.empty()) {
      const auto& [from, to, bearing] = *open.extract(open.begin()).value().second;
      const Cell step = bearing ? bearing->step : Cell{};
      if (!is_placed[to]) place(to, best_cell(taken, cells[from], step, budget));
      if (!is_placed[from]) place(from, best_cell(taken, cells[to], -step, budget));
    }
  }
  return cells;
}

}  // namespace clew
