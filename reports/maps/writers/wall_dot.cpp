#include <fmt/format.h>

#include "reports/maps/layout/layout.hpp"
#include "reports/maps/wall/wall.hpp"

namespace clew {
namespace {

using Node = Map::Node;
using Edge = Map::Edge;

constexpr double kPointsInAnInch = 72;
constexpr double kArrowLength = 10;
constexpr double kBendRadius = 14;
constexpr double kOutlineRadius = 22;
constexpr double kBarFromBox = 8;
constexpr double kFrameMargin = 34;
constexpr double kRoseRadius = 44;

std::string points_text(const Polyline& points, char separator) {
  const auto text_of = [&](Point point) {
    return fmt::format("{:.1f}{}{:.1f}", point.x, separator, point.y);
  };
  return separated(mapped(points, text_of), " ");
}

/// The control points of cubic curves along `line`, with its corners rounded.
Polyline rounded(const Polyline& line, double radius) {
  Polyline curve{line.front()};
  const auto go_straight = [&](Point to) { curve.insert(curve.end(), {Point(curve.back()), to, to}); };
  for (std::size_t i = 1; i + 1 < line.size(); ++i) {
    const double cut =
        std::min({radius, (line[i] - line[i - 1]).length() / 2, (line[i + 1] - line[i]).length() / 2});
    go_straight(line[i].toward(line[i - 1], cut));
    curve.insert(curve.end(), {line[i].toward(line[i - 1], cut * 0.45),
                               line[i].toward(line[i + 1], cut * 0.45), line[i].toward(line[i + 1], cut)});
  }
  go_straight(line.back());
  return curve;
}

class WallDrawing {
 public:
  WallDrawing(const Map& map, std::string_view id, Budget& budget)
      : map_(map), id_(id), budget_(budget), sheet_(map), connectors_(connectors_of(map, sheet_, budget)) {}

  std::string source() && {
    for (const WallSheet::Box& box : sheet_.boxes) occupied_.take(box.frame.grown(1));
    for (const Connector& connector : connectors_) take_space_for(connector);
    for (std::size_t number = 0; number < map_.nodes.size(); ++number) add_room(number);
    for (const Connector& connector : connectors_) add_connector(connector);
    areas_ = areas_of(map_, sheet_, connectors_, occupied_, budget_);
    for (const RegionArea& area : areas_) add_area(area);
    for (const Connector& connector : connectors_) add_bars(connector);
    add_side_tables();
    add_heading();
    add_frame();
    return fmt::format(
        "digraph {} {{\n"
        "  graph [id=\"{}\", layout=nop2, notranslate=true, outputorder=edgesfirst, bgcolor=\"{}\", "
        "pad=0.25, tooltip=\" \",\n"
        "    _background=\"{}\"];\n"
        "  node [shape=box, fixedsize=shape, margin=0, fontname=\"{}\", fontsize=8];\n"
        "  edge [fontname=\"{}\", fontsize=8, arrowsize=0.9];\n{}}}\n",
        map_.view, id_, ink::kPaper, ground_, kSans, kSans, body_);
  }

 private:
  /// In xdot's terms: 'b' is a filled curve, 'P' a filled polygon, 'p' an empty one and 'L' a line.
  void paint(char shape, const Polyline& points, std::string_view pen, double width,
             std::string_view fill = ink::kPaper) {
    const std::string style = fmt::format("setlinewidth({})", width);
    // Graphviz cannot read a string of more than 16 kB, so each shape has its own.
    ground_ += fmt::format("\" +\n    \"S {} -{} c {} -{} C {} -{} {} {} ", style.size(), style, pen.size(),
                           pen, fill.size(), fill, shape, points.size());
    for (std::size_t i = 0; i < points.size(); ++i)
      ground_ += fmt::format("{}{} ", i % 200 == 199 ? "\" + \"" : "", points_text({points[i]}, ' '));
  }

  void add_node(const std::string& name, const Rect& frame, const std::string& markup,
                const std::string& style) {
    const Point size = frame.size();
    body_ +=
        fmt::format("  {0} [id=\"{1}-{0}\", pos=\"{2}\", width={3:.3f}, height={4:.3f}, {5}, label=<{6}>];\n",
                    name, id_, points_text({frame.centre()}, ','), size.x / kPointsInAnInch,
                    size.y / kPointsInAnInch, style, markup);
  }

  void add_caption(const TextBlock& text, Point centre, std::string_view face) {
    add_node(fmt::format("caption{}", extras_++), Rect::around(centre, text.size()), text.markup(),
             fmt::format("shape=none, fontname=\"{}\"", face));
  }

  void add_room(std::size_t number) {
    const Node& node = map_.nodes[number];
    const bool is_unreached = node.kind == Node::Kind::unreached;
    const bool is_plain = node.subgoals.empty();
    const std::string_view fill = node.stuck_share == 1 ? "#ffd9d4" : is_plain ? "#ffffff" : ink::kGold;
    const std::string_view pen = node.is_start ? ink::kTerms : is_unreached ? ink::kFaint : ink::kLine;
    const double width = node.is_start ? 3 : is_plain ? 1.1 : 2;
    add_node(fmt::format("n{}", number), sheet_.boxes[number].frame, sheet_.boxes[number].text.markup(),
             fmt::format(R"(style="filled,{}{}", fillcolor="{}", color="{}", penwidth={})",
                         node.rooms.size() > 1 ? "diagonals" : "rounded", is_unreached ? ",dotted" : "", fill,
                         pen, width));
  }

  /// How far from its box the bar of a locked exit is; 0 if there is none.
  static double bar_distance(const Connector::End& end) {
    return end.exit != nullptr && end.exit->is_locked ? kBarFromBox + (end.has_arrow ? kArrowLength : 0) : 0;
  }

  void take_space_for(const Connector& connector) {
    occupied_.take(connector.first.line);
    for (const Connector::End* end : {&connector.first, &connector.last}) {
      for (const double mark : {end->has_arrow ? kBarFromBox : 0, bar_distance(*end)}) {
        if (mark > 0) occupied_.take(Rect::around(point_along(end->line, mark), {10, 10}));
      }
    }
  }

  void add_bars(const Connector& connector) {
    budget_.require();
    for (const Connector::End* end : {&connector.first, &connector.last}) {
      const double distance = bar_distance(*end);
      const Point at = point_along(end->line, distance);
      const Point aside = Point().toward(point_along(end->line, distance + 1) - at, 5.5).turned();
      if (distance > 0) paint('L', {at + aside, at - aside}, ink::kTerms, 3);
    }
  }

  /// The attributes of a label, in whichever shape finds the clearer place.
  std::string label_beside(const Polyline& line, double along, std::string_view names, const std::string& way,
                           const Strings& terms) {
    std::optional<std::pair<Cheapest<Point>, TextBlock>> best;
    for (const double width : {80, 52, 130}) {
      TextBlock text(way, {9, ink::kLine, true}, width);
      for (const std::string& words : terms) text.add(words, {9, ink::kTerms, false, true}, width);
      if (text.empty()) return "";
      const Cheapest<Point> spot = occupied_.spot_beside(line, along, text.size());
      if (!best || spot.cost < best->first.cost - 2) best = {spot, text};
    }
    occupied_.take(Rect::around(best->first.place, best->second.size()));
    return fmt::format(R"(, {}label=<{}>, {}{}lp="{}")", names, best->second.markup(), names,
                       names.empty() ? "" : "_", points_text({best->first.place}, ','));
  }

  std::string labels_of(const Connector::End& first, const Connector::End& last) {
    const bool is_mutual = last.exit != nullptr && first.exit->label == last.exit->label;
    std::string labels;
    for (const Connector::End* end : {&first, &last}) {
      if (end->exit == nullptr) continue;
      const Strings terms = is_mutual ? Strings() : end->exit->label;
      const bool is_plain = end->exit->way == compass_letters(end->heading) && terms.empty();
      labels +=
          label_beside(end->line, 4, end == &first ? "tail" : "head", is_plain ? "" : end->exit->way, terms);
    }
    if (is_mutual) labels += label_beside(first.line, length_of(first.line) / 2, "", "", first.exit->label);
    return labels;
  }

  void add_connector(const Connector& connector) {
    budget_.require();
    const auto& [first, last] = connector;
    const Edge& back = last.exit != nullptr ? *last.exit : *first.exit;
    const bool is_fatal = std::max(first.exit->kind, back.kind) == Edge::Kind::fatal;
    const bool is_never = std::max(first.exit->kind, back.kind) == Edge::Kind::never;
    Polyline line = first.line;
    std::string tips;
    const auto make_way = [&](char which, Point& end, Point next) {
      tips += fmt::format("{},{} ", which, points_text({end}, ','));
      end = end.toward(next, std::min(kArrowLength, (next - end).length() - 0.5));
    };
    if (first.has_arrow) make_way('s', line.front(), line[1]);
    if (last.has_arrow) make_way('e', line.back(), line[line.size() - 2]);
    const char* arrows = first.has_arrow  ? (last.has_arrow ? "both" : "back")
                         : last.has_arrow ? "forward"
                                          : "none";
    const std::string_view pen = is_fatal ? ink::kAlarm : is_never ? ink::kFaint : ink::kLine;
    const char* style = is_never ? "dotted" : first.exit->is_level && back.is_level ? "solid" : "dashed";
    body_ += fmt::format("  n{} -> n{} [pos=\"{}{}\", dir={}, color=\"{}\", penwidth={}, style={}{}];\n",
                         first.node, last.node, tips, points_text(rounded(line, kBendRadius), ','), arrows,
                         pen, is_fatal ? 3 : 1.6, style, labels_of(first, last));
  }

  void add_area(const RegionArea& area) {
    for (Polyline outline : area.outlines) {
      // Thin strips along its edge are enough to keep tables off it.
      for (std::size_t i = 0; i < outline.size(); ++i)
        occupied_.take(Rect().with(outline[i]).with(outline[(i + 1) % outline.size()]).grown(1));
      const Point start = (outline.front() + outline.back()) * 0.5;
      outline.insert(outline.begin(), start);
      outline.push_back(start);
      paint('b', rounded(outline, kOutlineRadius), area.border, 1.2, area.fill);
    }
    if (!area.title.empty()) add_caption(area.title, area.title_at, kSerif);
  }

  void add_side_tables() {
    struct Pending {
      SideTable table;
      Point wish;
      std::string_view border;
    };
    const Rect rooms = occupied_.extent();
    std::vector<Pending> tables{{legend_of(map_), {rooms.least.x, rooms.most.y}, ink::kLine}};
    for (const Map::Inset& inset : map_.insets) {
      const auto area = std::ranges::find(areas_, inset.region, &RegionArea::region);
      const std::size_t box =
          position_of(map_.nodes, [&](const Node& one) { return one.region == inset.region; });
      tables.push_back(
          area == areas_.end()
              ? Pending{side_table_of(inset, "#fbeeec"), {rooms.most.x, rooms.least.y}, ink::kAlarm}
              : Pending{side_table_of(inset, area->fill), sheet_.boxes[box].frame.centre(), area->border});
    }
    std::ranges::stable_sort(tables, std::greater(),
                             [](const Pending& one) { return one.table.size.x * one.table.size.y; });
    for (const auto& [table, wish, border] : tables) {
      add_node(fmt::format("panel{}", extras_++), occupied_.place_table(table.size, wish, budget_),
               table.markup,
               fmt::format(R"(style=filled, fillcolor=white, color="{}", penwidth=1.5)", border));
    }
  }

  void add_heading() {
    const Rect whole = occupied_.extent();
    const double size = std::clamp(std::round(whole.size().x / 45), 26.0, 72.0);
    const double width = whole.size().x - 6 * kRoseRadius;
    TextBlock heading(map_.title, {size, ink::kLine, true}, width);
    for (const std::string& line : {map_.subtitle, fmt::format("Verdict: {}", map_.figures)})
      heading.add(line, {std::max(12.0, std::round(size / 4)), ink::kFaint, false, true}, width);
    const Point centre{whole.centre().x,
                       whole.most.y + kFrameMargin + std::max(heading.size().y / 2, kRoseRadius)};
    add_caption(heading, centre, kSerif);
    occupied_.take(Rect::around(centre, heading.size()));
    add_rose({whole.most.x - kRoseRadius, centre.y - 10});
  }

  void add_rose(Point centre) {
    for (Point tip : {Point{0.42, 0.42} * kRoseRadius, Point{0, kRoseRadius}}) {
      for (int quarter = 0; quarter < 4; ++quarter, tip = {tip.y, -tip.x}) {
        const Point aside{tip.y, -tip.x};
        paint('P', {centre, centre + tip, centre + (tip + aside) * 0.16}, ink::kLine, 0.8, ink::kLine);
        paint('P', {centre, centre + tip, centre + (tip - aside) * 0.16}, ink::kLine, 0.8);
      }
    }
    add_caption({"N", {16, ink::kLine, true}, kRoseRadius}, centre + Point{0, kRoseRadius + 12}, kSerif);
    occupied_.take(Rect{centre, centre}.grown(kRoseRadius).with(centre + Point{0, kRoseRadius + 20}));
  }

  void add_frame() {
    const Rect frame = occupied_.extent().grown(kFrameMargin);
    for (const auto& [rect, width] : {std::pair(frame, 1.0), std::pair(frame.grown(6), 3.0)})
      paint('p', {rect.least, {rect.most.x, rect.least.y}, rect.most, {rect.least.x, rect.most.y}},
            ink::kLine, width);
    // Graphviz sizes the page by the nodes alone.
    for (const Point corner : {frame.grown(8).least, frame.grown(8).most})
      add_node(fmt::format("corner{}", extras_++), Rect::around(corner, {2, 2}), " ", "style=invis");
  }

  const Map& map_;
  std::string_view id_;
  Budget& budget_;
  WallSheet sheet_;
  std::vector<Connector> connectors_;
  OccupiedSpace occupied_;
  std::vector<RegionArea> areas_;
  std::string ground_;
  std::string body_;
  std::size_t extras_ = 0;
};

}  // namespace

std::string wall_dot(const Map& map, std::string_view id, Budget& budget) {
  return WallDrawing(map, id, budget).source();
}

}  // namespace clew
