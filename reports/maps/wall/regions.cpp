#include "reports/maps/wall/regions.hpp"

#include <array>
#include <limits>
#include <map>
#include <set>

namespace clew {
namespace {

using Plot = Map::Node::Cell;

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
constexpr std::array<Plot, 4> kSides{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
constexpr double kGutter = 4;
constexpr double kTitleWidth = 148;

Plot beside(Plot plot, Plot side) { return {plot.x + side.x, plot.y + side.y}; }

/// Shares out the cells of a sheet among the regions.
class Survey {
 public:
  Survey(const Map& map, const WallSheet& sheet) : sheet_(sheet) {
    for (std::size_t node = 0; node < map.nodes.size(); ++node)
      owners_[sheet.boxes[node].cell] = map.nodes[node].region;
  }

  void claim(Plot plot, const std::string& region) { owners_.try_emplace(plot, region); }

  /// Joins cells that only touch at a corner, and fills those between two.
  void fill_in(const std::string& region) {
    const std::set<Plot> own = plots_of(region);
    for (const Plot plot : own) {
      for (const int rise : {1, -1}) {
        const Plot level{plot.x + 1, plot.y};
        const Plot upright{plot.x, plot.y + rise};
        if (own.contains({plot.x + 1, plot.y + rise}) && !is_of(level, region) && !is_of(upright, region))
          claim(owners_.contains(level) ? upright : level, region);
      }
      for (const Plot side : kSides) {
        if (own.contains(beside(beside(plot, side), side))) claim(beside(plot, side), region);
      }
    }
  }

  /// In the region if there is space, and otherwise in a cell that is added to it.
  Point place_title(const std::string& region, Point size, Clearings& clearings, Budget& budget) {
    const std::set<Plot> own = plots_of(region);
    Point middle;
    for (const Plot plot : own)
      middle = middle + sheet_.area_of(plot).centre() * (1 / static_cast<double>(own.size()));
    std::pair<double, Plot> best{std::numeric_limits<double>::infinity(), {}};
    Point best_place;
    for (const Plot plot : with_rim(own)) {
      if (owners_.contains(plot) && !own.contains(plot)) continue;
      budget.require();
      const auto touching =
          std::ranges::count_if(kSides, [&](Plot side) { return own.contains(beside(plot, side)); });
      const Rect area = sheet_.area_of(plot).grown(-2 * kGutter);
      for (const double share : {0.0, 0.5, -0.5}) {
        const Point place = area.centre() + Point{0, share * std::max(0.0, area.size().y - size.y)};
        const double cost = 20 * clearings.clutter_in(Rect::around(place, size).grown(3)) +
                            (place - middle).length() + 40 * std::abs(share) +
                            (own.contains(plot) ? 0 : 400 - 120 * static_cast<double>(touching));
        if (cost >= best.first) continue;
        best = {cost, plot};
        best_place = place;
      }
    }
    claim(best.second, region);
    clearings.take(Rect::around(best_place, size));
    return best_place;
  }

  /// Each cell is a block, and so is each gutter and each meeting of gutters. This walks round the blocks.
  [[nodiscard]] std::vector<Polyline> outlines_of(const std::string& region) const {
    const auto is_filled = [&](int x, int y) {
      const auto half = [](int block) { return (block + 4) / 2 - 2; };
      return is_of({half(x), half(y)}, region) && is_of({half(x + 1), half(y)}, region) &&
             is_of({half(x), half(y + 1)}, region) && is_of({half(x + 1), half(y + 1)}, region);
    };
    std::map<Plot, Plot> onward;
    for (const Plot plot : plots_of(region)) {
      for (const Plot block : {Plot{0, 0}, Plot{1, 0}, Plot{0, 1}, Plot{1, 1}}) {
        const int x = 2 * plot.x + block.x;
        const int y = 2 * plot.y + block.y;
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
      Plot heading;
      for (auto link = onward.begin(); link != onward.end();) {
        const auto [from, to] = *link;
        const Plot next{to.x - from.x, to.y - from.y};
        if (std::exchange(heading, next) != next) outline.push_back(corner_of(from));
        onward.erase(link);
        link = onward.find(to);
      }
      if (!is_hole) outlines.push_back(std::move(outline));
    }
    return outlines;
  }

  [[nodiscard]] std::set<Plot> plots_of(const std::string& region) const {
    std::set<Plot> plots;
    for (const auto& [plot, owner] : owners_) {
      if (owner == region) plots.insert(plot);
    }
    return plots;
  }

  /// The regions within two cells of this one.
  [[nodiscard]] std::set<std::string> neighbours_of(const std::string& region) const {
    std::set<std::string> regions;
    for (const Plot plot : with_rim(with_rim(with_rim(plots_of(region))))) {
      if (const auto owner = owners_.find(plot); owner != owners_.end()) regions.insert(owner->second);
    }
    return regions;
  }

 private:
  [[nodiscard]] bool is_of(Plot plot, const std::string& region) const {
    const auto owner = owners_.find(plot);
    return owner != owners_.end() && owner->second == region;
  }

  [[nodiscard]] std::set<Plot> with_rim(const std::set<Plot>& plots) const {
    std::set<Plot> more = plots;
    for (const Plot plot : plots) {
      for (const Plot side : kSides) {
        const Plot next = beside(plot, side);
        if (next.x >= 0 && next.y >= 0 && next.x < sheet_.cells.x && next.y < sheet_.cells.y)
          more.insert(next);
      }
    }
    return more;
  }

  [[nodiscard]] Point corner_of(Plot block) const {
    const Rect core = sheet_.area_of({block.x / 2, block.y / 2}).grown(-kGutter);
    return {block.x % 2 == 0 ? core.least.x : core.most.x, block.y % 2 == 0 ? core.least.y : core.most.y};
  }

  const WallSheet& sheet_;
  std::map<Plot, std::string> owners_;
};

/// The hue that is least used so far, of those that no neighbour has.
std::size_t hue_for(const std::set<std::string>& neighbours, const std::map<std::string, std::size_t>& hues) {
  std::array<std::size_t, kHues.size()> uses{};
  for (const auto& [region, hue] : hues) uses.at(hue) += neighbours.contains(region) ? hues.size() : 1;
  return static_cast<std::size_t>(std::ranges::min_element(uses) - uses.begin());
}

}  // namespace

std::vector<Tint> tints_of(const Map& map, const WallSheet& sheet, const std::vector<Track>& tracks,
                           Clearings& clearings, Budget& budget) {
  Survey survey(map, sheet);
  std::vector<Tint> tints;
  for (const Map::Node& node : map.nodes) {
    if (!node.region.empty() && std::ranges::count(tints, node.region, &Tint::region) == 0)
      tints.push_back({node.region});
  }
  for (const Tint& tint : tints) {
    budget.require();
    survey.fill_in(tint.region);
  }
  for (const Track& track : tracks) {
    budget.require();
    const std::string& region = map.nodes[track.first.node].region;
    if (region != map.nodes[track.last.node].region) continue;
    for (int step = 0; step * 20 < length_of(track.points); ++step) {
      // A line that only brushes a cell has no claim to it.
      const Point point = point_along(track.points, step * 20);
      if (sheet.area_of(sheet.cell_at(point)).grown(-20).holds(point))
        survey.claim(sheet.cell_at(point), region);
    }
  }
  std::map<std::string, std::size_t> hues;
  for (Tint& tint : tints) {
    budget.require();
    survey.fill_in(tint.region);
    const std::size_t number = hue_for(survey.neighbours_of(tint.region), hues);
    const Hue& hue = kHues.at(hues[tint.region] = number);
    tint.fill = hue.fill;
    tint.border = hue.border;
    if (std::ranges::count(map.insets, tint.region, &Map::Inset::region) > 0) continue;
    std::string title = tint.region;
    title[0] = ascii_upper(title[0]);
    tint.title.add(title, {18, hue.title, true, true}, kTitleWidth);
    tint.title_at = survey.place_title(tint.region, tint.title.size(), clearings, budget);
  }
  std::map<std::string, std::size_t> sizes;
  for (Tint& tint : tints) {
    budget.require();
    tint.outlines = survey.outlines_of(tint.region);
    sizes[tint.region] = survey.plots_of(tint.region).size();
  }
  std::ranges::stable_sort(tints, std::greater(), [&](const Tint& tint) { return sizes.at(tint.region); });
  return tints;
}

}  // namespace clew
