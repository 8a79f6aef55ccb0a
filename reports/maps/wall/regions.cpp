#include <array>
#include <map>
#include <set>

#include "reports/maps/wall/wall.hpp"

namespace clew {
namespace {

struct Hue {
  std::string_view fill;
  std::string_view border;
  std::string_view title;
};
constexpr std::array<Hue, 8> kHues{{{"#e3f0cf", "#a9c486", "#4d6b28"},
                                    {"#f6e6cb", "#d6b77f", "#7d5c1e"},
                                    {"#dbe9f6", "#9bbbd9", "#2f5a82"},
                                    {"#f7dfdb", "#dba79f", "#8c4238"},
                                    {"#d5eee6", "#8fc6b4", "#276552"},
                                    {"#e8e0f4", "#b8a6d6", "#594385"},
                                    {"#f4f0c4", "#cbc374", "#6b6418"},
                                    {"#e6e4df", "#b5b0a6", "#57524a"}}};
constexpr std::array<Cell, 4> kSides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
constexpr double kGutter = 4;
constexpr double kTitleWidth = 148;

/// Shares out the cells of a sheet among the regions.
class RegionCells {
 public:
  RegionCells(const Map& map, const WallSheet& sheet) : sheet_(sheet) {
    for (std::size_t node = 0; node < map.nodes.size(); ++node)
      owners_[sheet.boxes[node].cell] = map.nodes[node].region;
  }

  void claim(Cell cell, const std::string& region) { owners_.try_emplace(cell, region); }

  /// Joins cells that only touch at a corner, and fills those between two.
  void fill_in(const std::string& region) {
    const std::set<Cell> own = cells_of(region);
    for (const Cell cell : own) {
      for (const int rise : {1, -1}) {
        const Cell level{cell.x + 1, cell.y};
        const Cell upright{cell.x, cell.y + rise};
        if (own.contains({cell.x + 1, cell.y + rise}) && !is_of(level, region) && !is_of(upright, region))
          claim(owners_.contains(level) ? upright : level, region);
      }
      for (const Cell side : kSides) {
        if (own.contains(cell + side * 2)) claim(cell + side, region);
      }
    }
  }

  /// In the region if there is space, and otherwise in a cell that is added to it.
  Point place_title(const std::string& region, Point size, OccupiedSpace& occupied, Budget& budget) {
    const std::set<Cell> own = cells_of(region);
    Point middle;
    for (const Cell cell : own)
      middle = middle + sheet_.area_of(cell).centre() * (1 / static_cast<double>(own.size()));
    Cheapest<std::pair<Cell, Point>> best;
    for (const Cell cell : with_rim(own)) {
      if (owners_.contains(cell) && !own.contains(cell)) continue;
      budget.require();
      const auto touching =
          std::ranges::count_if(kSides, [&](Cell side) { return own.contains(cell + side); });
      const Rect area = sheet_.area_of(cell).grown(-2 * kGutter);
      for (const double share : {0.0, 0.5, -0.5}) {
        const Point place = area.centre() + Point{0, share * std::max(0.0, area.size().y - size.y)};
        const double cost = 20 * occupied.clutter_in(Rect::around(place, size).grown(3)) +
                            (place - middle).length() + 40 * std::abs(share) +
                            (own.contains(cell) ? 0 : 400 - 120 * static_cast<double>(touching));
        best.consider({cell, place}, cost);
      }
    }
    claim(best.place.first, region);
    occupied.take(Rect::around(best.place.second, size));
    return best.place.second;
  }

  /// Each cell is a block, and so is each gutter and each meeting of gutters. This walks round the blocks.
  [[nodiscard]] std::vector<Polyline> outlines_of(const std::string& region) const {
    const auto is_filled = [&](int x, int y) {
      const auto half = [](int block) { return (block + 4) / 2 - 2; };
      return is_of({half(x), half(y)}, region) && is_of({half(x + 1), half(y)}, region) &&
             is_of({half(x), half(y + 1)}, region) && is_of({half(x + 1), half(y + 1)}, region);
    };
    std::map<Cell, Cell> onward;
    for (const Cell cell : cells_of(region)) {
      for (const Cell block : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
        const auto [x, y] = cell * 2 + block;
        if (!is_filled(x, y)) continue;
        if (!is_filled(x, y - 1)) onward[{x, y}] = {x + 1, y};
        if (!is_filled(x + 1, y)) onward[{x + 1, y}] = {x + 1, y + 1};
        if (!is_filled(x, y + 1)) onward[{x + 1, y + 1}] = {x, y + 1};
        if (!is_filled(x - 1, y)) onward[{x, y + 1}] = {x, y};
      }
    }
    std::vector<Polyline> outlines;
    while (!onward.empty()) {
      // From its lowest corner on the left, an outline sets out eastward and a hole northward.
      const bool is_hole = onward.begin()->second.x == onward.begin()->first.x;
      Polyline outline;
      Cell heading;
      for (auto link = onward.begin(); link != onward.end();) {
        const auto [from, to] = *link;
        const Cell next = to - from;
        if (std::exchange(heading, next) != next) outline.push_back(corner_of(from));
        onward.erase(link);
        link = onward.find(to);
      }
      if (!is_hole) outlines.push_back(std::move(outline));
    }
    return outlines;
  }

  [[nodiscard]] std::set<Cell> cells_of(const std::string& region) const {
    std::set<Cell> cells;
    for (const auto& [cell, owner] : owners_) {
      if (owner == region) cells.insert(cell);
    }
    return cells;
  }

  /// The regions within two cells of this one.
  [[nodiscard]] std::set<std::string> neighbours_of(const std::string& region) const {
    std::set<std::string> regions;
    for (const Cell cell : with_rim(with_rim(with_rim(cells_of(region))))) {
      if (const auto owner = owners_.find(cell); owner != owners_.end()) regions.insert(owner->second);
    }
    return regions;
  }

 private:
  [[nodiscard]] bool is_of(Cell cell, const std::string& region) const {
    const auto owner = owners_.find(cell);
    return owner != owners_.end() && owner->second == region;
  }

  [[nodiscard]] std::set<Cell> with_rim(const std::set<Cell>& cells) const {
    std::set<Cell> more = cells;
    for (const Cell cell : cells) {
      for (const Cell side : kSides) {
        if (CellRect{{}, sheet_.cells - Cell{1, 1}}.holds(cell + side)) more.insert(cell + side);
      }
    }
    return more;
  }

  [[nodiscard]] Point corner_of(Cell block) const {
    const Rect core = sheet_.area_of({block.x / 2, block.y / 2}).grown(-kGutter);
    return {block.x % 2 == 0 ? core.least.x : core.most.x, block.y % 2 == 0 ? core.least.y : core.most.y};
  }

  const WallSheet& sheet_;
  std::map<Cell, std::string> owners_;
};

/// The hue that is least used so far, of those that no neighbour has.
std::size_t hue_for(const std::set<std::string>& neighbours, const std::map<std::string, std::size_t>& hues) {
  std::array<std::size_t, kHues.size()> uses{};
  for (const auto& [region, hue] : hues) uses.at(hue) += neighbours.contains(region) ? hues.size() : 1;
  return static_cast<std::size_t>(std::ranges::min_element(uses) - uses.begin());
}

}  // namespace

std::vector<RegionArea> areas_of(const Map& map, const WallSheet& sheet,
                                 const std::vector<Connector>& connectors, OccupiedSpace& occupied,
                                 Budget& budget) {
  RegionCells cells(map, sheet);
  std::vector<RegionArea> areas;
  for (const Map::Node& node : map.nodes) {
    if (!node.region.empty() && std::ranges::count(areas, node.region, &RegionArea::region) == 0)
      areas.push_back({node.region});
  }
  for (const RegionArea& area : areas) {
    budget.require();
    cells.fill_in(area.region);
  }
  for (const Connector& connector : connectors) {
    budget.require();
    const std::string& region = map.nodes[connector.first.node].region;
    if (region != map.nodes[connector.last.node].region) continue;
    for (int step = 0; step * 20 < length_of(connector.first.line); ++step) {
      // A line that only brushes a cell has no claim to it.
      const Point point = point_along(connector.first.line, step * 20);
      if (sheet.area_of(sheet.cell_at(point)).grown(-20).holds(point))
        cells.claim(sheet.cell_at(point), region);
    }
  }
  std::map<std::string, std::size_t> hues;
  for (RegionArea& area : areas) {
    budget.require();
    cells.fill_in(area.region);
    const std::size_t number = hue_for(cells.neighbours_of(area.region), hues);
    const Hue& hue = kHues.at(hues[area.region] = number);
    area.fill = hue.fill;
    area.border = hue.border;
    if (std::ranges::count(map.insets, area.region, &Map::Inset::region) > 0) continue;
    area.title.add(capitalised(area.region), {18, hue.title, true, true}, kTitleWidth);
    area.title_at = cells.place_title(area.region, area.title.size(), occupied, budget);
  }
  for (RegionArea& area : areas) {
    budget.require();
    area.outlines = cells.outlines_of(area.region);
    area.cells = cells.cells_of(area.region).size();
  }
  std::ranges::stable_sort(areas, std::greater(), &RegionArea::cells);
  return areas;
}

}  // namespace clew
