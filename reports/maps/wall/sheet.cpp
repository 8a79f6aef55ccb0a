#include <map>

#include "reports/maps/wall/wall.hpp"

namespace clew {
namespace {

constexpr double kBoxBreadth = 116;
constexpr double kLeastBoxHeight = 34;
constexpr double kBoxPadding = 4;
constexpr double kColumnPitch = 176;
constexpr double kLeastRowPitch = 88;
constexpr double kLeastGapBetweenRows = 42;

TextBlock text_of(const Map::Node& node) {
  const bool is_faint = node.kind == Map::Node::Kind::unreached;
  const double width = kBoxBreadth - 2 * kBoxPadding;
  TextBlock text;
  if (node.is_start) text.add("START", {8, ink::kTerms, true}, width);
  text.add(node.heading, {node.rooms.size() > 1 ? 14.0 : 11.0, is_faint ? ink::kFaint : Font().colour, true},
           width);
  for (const std::string& line : node.subgoals) text.add(line, {11, ink::kSubgoal, true}, width);
  for (const std::string& line : node.lines) text.add(line, {10, ink::kLine, false, true}, width);
  for (const std::string& line : node.shortcuts) text.add(line, {8, ink::kShortcut}, width);
  for (const std::string& line : node.dangers) text.add(line, {8, ink::kAlarm}, width);
  for (const std::string& line : node.alarms) text.add(line, {9, ink::kAlarm, true}, width);
  return text;
}

}  // namespace

WallSheet::WallSheet(const Map& map) {
  CellRect all;
  for (const Map::Node& node : map.nodes) all = all.with(*node.cell);
  all = all.grown(1);
  cells = all.size() + Cell{1, 1};
  for (const Map::Node& node : map.nodes) {
    Box& box = boxes.emplace_back(Box{text_of(node), {}, *node.cell - all.least});
    // A word that is too long spills over, rather than close the gap that the lines need.
    box.frame.most = {
        std::clamp(box.text.size().x + 2 * kBoxPadding, kBoxBreadth, kColumnPitch * 0.75),
        std::max(box.text.size().y + (node.rooms.size() > 1 ? 6 : 2.5) * kBoxPadding, kLeastBoxHeight)};
  }
  // Each row is as near the last as their boxes allow.
  std::vector<double> pitches(static_cast<std::size_t>(cells.y), kLeastRowPitch);
  std::map<Cell, const Box*> by_cell;
  for (const Box& box : boxes) by_cell[box.cell] = &box;
  for (const Box& low : boxes) {
    const auto row = static_cast<std::size_t>(low.cell.y);
    for (const std::size_t side : {row - 1, row})
      pitches[side] = std::max(pitches[side], low.frame.most.y + 4 * kBoxPadding);
    if (const auto high = by_cell.find(low.cell + Cell{0, 1}); high != by_cell.end()) {
      pitches[row] =
          std::max(pitches[row], (low.frame.most.y + high->second->frame.most.y) / 2 + kLeastGapBetweenRows);
    }
  }
  rows_.push_back(0);
  for (const double pitch : pitches) rows_.push_back(rows_.back() + pitch);
  for (Box& box : boxes) box.frame = Rect::around(point_at(box.cell * kFineness), box.frame.most);
}

Point WallSheet::point_at(Cell lattice) const {
  const int row = std::clamp(lattice.y / kFineness, 0, cells.y - 1);
  const double low = rows_[static_cast<std::size_t>(row)];
  const double high = rows_[static_cast<std::size_t>(row) + 1];
  return {kColumnPitch * lattice.x / kFineness,
          low + (high - low) * (lattice.y - row * kFineness) / kFineness};
}

Rect WallSheet::area_of(Cell cell) const {
  const Cell half{kFineness / 2, kFineness / 2};
  return {point_at(cell * kFineness - half), point_at(cell * kFineness + half)};
}

Cell WallSheet::cell_at(Point point) const {
  Cell cell{static_cast<int>(std::lround(point.x / kColumnPitch)), 0};
  while (cell.y + 1 < cells.y && area_of(cell).most.y < point.y) ++cell.y;
  return cell;
}

}  // namespace clew
