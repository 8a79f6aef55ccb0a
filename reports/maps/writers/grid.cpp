#include "reports/maps/writers/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clew {
namespace {

using Cell = Map::Node::Cell;

// In points. Graphviz's own estimates of Helvetica at size 11 are close to these.
constexpr double kCharacterWidth = 6.2;
constexpr double kLineHeight = 13;
constexpr std::size_t kWidestMeasured = 120;

double width_of(const std::vector<std::string>& lines) {
  std::size_t width = 0;
  for (const std::string& line : lines) width = std::max(width, std::min(line.size(), kWidestMeasured));
  return static_cast<double>(width) * kCharacterWidth;
}

/// One axis: the size of each line of cells, and of the gap after it.
class Axis {
 public:
  explicit Axis(double least_gap) : least_gap_(least_gap) {}

  void fit_box(int at, double size) { sizes_[at] = std::max(sizes_[at], size); }
  void fit_label(int a, int b, double size) {
    if (std::abs(a - b) == 1)
      gaps_[std::min(a, b)] = std::max(gaps_[std::min(a, b)], size + least_gap_ * 0.7);
  }

  std::map<int, double> centres() {
    std::map<int, double> centres;
    double edge = 0;
    for (int at = sizes_.empty() ? 0 : sizes_.begin()->first; !sizes_.empty() && at <= sizes_.rbegin()->first;
         ++at) {
      const double size = std::max(sizes_[at], least_gap_);
      centres[at] = edge + size / 2;
      edge += size + std::max(gaps_[at], least_gap_);
    }
    return centres;
  }

 private:
  double least_gap_;
  std::map<int, double> sizes_;
  std::map<int, double> gaps_;
};

}  // namespace

std::string heading_of(const Map::Node& node) {
  using Kind = Map::Node::Kind;
  const char* tag = node.kind == Kind::won         ? "WON"
                    : node.kind == Kind::lost      ? "LOST"
                    : node.kind == Kind::stuck     ? "STUCK"
                    : node.kind == Kind::unreached ? "UNREACHABLE"
                                                   : "";
  std::vector<std::string> parts{node.is_start ? "START" : "", tag, node.heading};
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, ": "));
}

std::string compass_letters(Cell step) {
  return fmt::format("{}{}",
                     step.y > 0   ? "N"
                     : step.y < 0 ? "S"
                                  : "",
                     step.x > 0   ? "E"
                     : step.x < 0 ? "W"
                                  : "");
}

Grid::Grid(const Map& map) {
  Axis across(52);
  Axis down(44);
  for (const Map::Node& node : map.nodes) {
    if (!node.cell) return;
    across.fit_box(node.cell->x, 20 + std::max({width_of({heading_of(node)}) * 9 / 8, width_of(node.lines),
                                                width_of(node.alarms) * 9 / 8}));
    down.fit_box(node.cell->y,
                 12 + static_cast<double>(1 + node.lines.size() + node.alarms.size()) * kLineHeight);
  }
  for (const Map::Edge& edge : map.edges) {
    const Cell from = *map.nodes[edge.from].cell;
    const Cell to = *map.nodes[edge.to].cell;
    if (edge.label.empty()) continue;
    if (from.y == to.y) across.fit_label(from.x, to.x, width_of(edge.label));
    down.fit_label(from.y, to.y, static_cast<double>(edge.label.size() + 1) * kLineHeight);
  }
  columns = across.centres();
  rows = down.centres();
}

}  // namespace clew
