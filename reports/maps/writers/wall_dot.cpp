#include "reports/maps/writers/wall_dot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reports/maps/writers/grid.hpp"
#include "reports/maps/wall/side_tables.hpp"
#include "reports/maps/wall/regions.hpp"

namespace clew {
namespace {

using Node = Map::Node;
using Edge = Map::Edge;

constexpr double kPointsInAnInch = 72;
constexpr double kArrowLength = 10;
constexpr double kBendRadius = 14;
constexpr double kShoreRadius = 22;
constexpr double kBarFromBox = 8;
constexpr double kFrameMargin = 34;
constexpr double kRoseRadius = 44;

std::string points_text(const Polyline& points, char separator) {
  std::vector<std::string> parts;
  for (const Point point : points)
    parts.push_back(fmt::format("{:.1f}{}{:.1f}", point.x, separator, point.y));
  return fmt::format("{}", fmt::join(parts, " "));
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

Polyline corners_of(const Rect& rect) {
  return {rect.least, {rect.most.x, rect.least.y}, rect.most, {rect.least.x, rect.most.y}};
}

class WallDrawing {
 public:
  WallDrawing(const Map& map, std::string_view id, Budget& budget)
      : map_(map), id_(id), budget_(budget), sheet_(map), tracks_(tracks_of(map, sheet_, budget)) {}

  std::string source() && {
    for (const WallSheet::Box& box : sheet_.boxes) clearings_.take(box.frame.grown(1));
    for (const Track& track : tracks_) take_space_for(track);
    for (std::size_t number = 0; number < map_.nodes.size(); ++number) add_room(number);
    for (const Track& track : tracks_) {
      budget_.require();
      add_track(track);
    }
    tints_ = tints_of(map_, sheet_, tracks_, clearings_, budget_);
    for (const Tint& tint : tints_) add_tint(tint);
    for (const Track& track : tracks_) {
      budget_.require();
      add_bars(track);
    }
    add_panels();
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
    body_ += fmt::format(
        "  {0} [id=\"{1}-{0}\", pos=\"{2}\", width={3:.3f}, height={4:.3f}, {5}, "
        "label=<{6}>];\n",
        name, id_, points_text({frame.centre()}, ','), frame.size().x / kPointsInAnInch,
        frame.size().y / kPointsInAnInch, style, markup);
  }

  void add_caption(const Lettering& text, Point centre, std::string_view face) {
    add_node(fmt::format("caption{}", extras_++), Rect::around(centre, text.size()), text.markup(),
             fmt::format("shape=none, fontname=\"{}\"", face));
  }

  void add_room(std::size_t number) {
    const Node& node = map_.nodes[number];
    const bool is_unreached = node.kind == Node::Kind::unreached;
    const std::string_view fill = node.stuck_share == 1 ? "#ffd9d4"
                                  : node.prizes.empty() ? "#ffffff"
                                                        : ink::kGold;
    add_node(
        fmt::format("n{}", number), sheet_.boxes[number].frame, sheet_.boxes[number].text.markup(),
        fmt::format(R"(style="filled{}{}", fillcolor="{}", color="{}", penwidth={})",
                    node.rooms.size() > 1 ? ",diagonals" : ",rounded", is_unreached ? ",dotted" : "", fill,
                    node.is_start  ? ink::kTerms
                    : is_unreached ? ink::kFaint
                                   : ink::kLine,
                    node.is_start         ? 3
                    : node.prizes.empty() ? 1.1
                                          : 2));
  }

  static Polyline from_end(const Track& track, const Track::End& end) {
    return &end == &track.first ? track.points : Polyline(track.points.rbegin(), track.points.rend());
  }
  static bool has_arrow_at(const Track& track, const Track::End& end) {
    const Edge* arriving = (&end == &track.first ? track.last : track.first).exit;
    return end.exit == nullptr || (arriving != nullptr && arriving->kind == Edge::Kind::fatal);
  }

  static double bar_distance(const Track& track, const Track::End& end) {
    return kBarFromBox + (has_arrow_at(track, end) ? kArrowLength : 0);
  }

  void take_mark(const Track& track, const Track::End& end, double distance) {
    clearings_.take(Rect::around(point_along(from_end(track, end), distance), {10, 10}));
  }

  void take_space_for(const Track& track) {
    clearings_.take(track.points);
    for (const Track::End* end : {&track.first, &track.last}) {
      if (has_arrow_at(track, *end)) take_mark(track, *end, kBarFromBox);
      if (end->exit != nullptr && end->exit->is_locked) take_mark(track, *end, bar_distance(track, *end));
    }
  }

  void add_bars(const Track& track) {
    for (const Track::End* end : {&track.first, &track.last}) {
      if (end->exit == nullptr || !end->exit->is_locked) continue;
      const Polyline line = from_end(track, *end);
      const double distance = bar_distance(track, *end);
      const Point at = point_along(line, distance);
      const Point ahead = Point().toward(point_along(line, distance + 1) - at, 5.5);
      paint('L', {at + Point{-ahead.y, ahead.x}, at + Point{ahead.y, -ahead.x}}, ink::kTerms, 3);
    }
  }

  /// The attributes of a label, in whichever shape finds the clearer place.
  std::string label_beside(const Polyline& line, double along, std::string_view names, const std::string& way,
                           const std::vector<std::string>& terms) {
    std::optional<std::pair<Clearings::Spot, Lettering>> best;
    for (const double width : {80, 52, 130}) {
      Lettering text(way, {9, ink::kLine, true}, width);
      for (const std::string& words : terms) text.add(words, {9, ink::kTerms, false, true}, width);
      if (text.empty()) return "";
      const Clearings::Spot spot = clearings_.spot_beside(line, along, text.size());
      if (!best || spot.cost < best->first.cost - 2) best = {spot, text};
    }
    clearings_.take(Rect::around(best->first.place, best->second.size()));
    return fmt::format(R"(, {}label=<{}>, {}{}lp="{}")", names, best->second.markup(), names,
                       names.empty() ? "" : "_", points_text({best->first.place}, ','));
  }

  std::string labels_of(const Track& track) {
    const bool is_mutual = track.last.exit != nullptr && track.first.exit->label == track.last.exit->label;
    std::string labels;
    for (const Track::End* end : {&track.first, &track.last}) {
      if (end->exit == nullptr) continue;
      const bool is_plain =
          end->exit->way == compass_letters(end->heading) && (is_mutual || end->exit->label.empty());
      const std::string way = is_plain ? "" : end->exit->way;
      labels += label_beside(from_end(track, *end), 4, end == &track.first ? "tail" : "head", way,
                             is_mutual ? std::vector<std::string>() : end->exit->label);
    }
    return is_mutual ? labels + label_beside(track.points, length_of(track.points) / 2, "", "",
                                             track.first.exit->label)
                     : labels;
  }

  void add_track(const Track& track) {
    const Edge& there = *track.first.exit;
    const Edge& back = track.last.exit != nullptr ? *track.last.exit : there;
    const Edge::Kind kind = std::max(there.kind, back.kind);
    Polyline line = track.points;
    std::string tips;
    const bool has_tail = has_arrow_at(track, track.first);
    const bool has_head = has_arrow_at(track, track.last);
    const auto make_way = [&](char which, Point& end, Point next) {
      tips += fmt::format("{},{} ", which, points_text({end}, ','));
      end = end.toward(next, std::min(kArrowLength, (next - end).length() - 0.5));
    };
    if (has_tail) make_way('s', line.front(), line[1]);
    if (has_head) make_way('e', line.back(), line[line.size() - 2]);
    const std::string labels = labels_of(track);
    body_ +=
        fmt::format("  n{} -> n{} [pos=\"{}{}\", dir={}, color=\"{}\", penwidth={}, style={}{}];\n",
                    track.first.node, track.last.node, tips, points_text(rounded(line, kBendRadius), ','),
                    has_tail   ? (has_head ? "both" : "back")
                    : has_head ? "forward"
                               : "none",
                    kind == Edge::Kind::fatal   ? ink::kAlarm
                    : kind == Edge::Kind::never ? ink::kFaint
                                                : ink::kLine,
                    kind == Edge::Kind::fatal ? 3 : 1.6,
                    kind == Edge::Kind::never         ? "dotted"
                    : there.is_level && back.is_level ? "solid"
                                                      : "dashed",
                    labels);
  }

  void add_tint(const Tint& tint) {
    for (Polyline outline : tint.outlines) {
      // Thin strips along the shore are enough to keep panels off it.
      for (std::size_t i = 0; i < outline.size(); ++i)
        clearings_.take(Rect{outline[i], outline[i]}
                            .joined(Rect::around(outline[(i + 1) % outline.size()], {}))
                            .grown(1));
      const Point start = (outline.front() + outline.back()) * 0.5;
      outline.insert(outline.begin(), start);
      outline.push_back(start);
      paint('b', rounded(outline, kShoreRadius), tint.border, 1.2, tint.fill);
    }
    if (!tint.title.empty()) add_caption(tint.title, tint.title_at, kSerif);
  }

  void add_panels() {
    struct Pending {
      Placard panel;
      Point wish;
      std::string_view border;
    };
    const Rect rooms = clearings_.extent();
    std::vector<Pending> panels{{legend_of(map_), {rooms.least.x, rooms.most.y}, ink::kLine}};
    for (const Map::Inset& inset : map_.insets) {
      const auto tint = std::ranges::find(tints_, inset.region, &Tint::region);
      const auto box = static_cast<std::size_t>(std::ranges::find(map_.nodes, inset.region, &Node::region) -
                                                map_.nodes.begin());
      panels.push_back(
          tint == tints_.end()
              ? Pending{panel_of(inset, "#fbeeec"), {rooms.most.x, rooms.least.y}, ink::kAlarm}
              : Pending{panel_of(inset, tint->fill), sheet_.boxes[box].frame.centre(), tint->border});
    }
    std::ranges::stable_sort(panels, std::greater(),
                             [](const Pending& one) { return one.panel.size.x * one.panel.size.y; });
    for (const auto& [panel, wish, border] : panels) {
      add_node(fmt::format("panel{}", extras_++),
               Rect::around(clearings_.place_panel(panel.size, wish, budget_), panel.size), panel.markup,
               fmt::format(R"(style=filled, fillcolor=white, color="{}", penwidth=1.5)", border));
    }
  }

  void add_heading() {
    const Rect whole = clearings_.extent();
    const double size = std::clamp(std::round(whole.size().x / 45), 26.0, 72.0);
    const double width = whole.size().x - 6 * kRoseRadius;
    Lettering heading(map_.title, {size, ink::kLine, true}, width);
    for (const std::string& line : {map_.subtitle, fmt::format("Verdict: {}", map_.figures)})
      heading.add(line, {std::max(12.0, std::round(size / 4)), ink::kFaint, false, true}, width);
    const Point centre{whole.centre().x,
                       whole.most.y + kFrameMargin + std::max(heading.size().y / 2, kRoseRadius)};
    add_caption(heading, centre, kSerif);
    clearings_.take(Rect::around(centre, heading.size()));
    add_rose({whole.most.x - kRoseRadius, centre.y - 10});
  }

  void add_rose(Point centre) {
    for (const Point first : {Point{0.42, 0.42} * kRoseRadius, Point{0, kRoseRadius}}) {
      Point tip = first;
      for (int quarter = 0; quarter < 4; ++quarter, tip = {tip.y, -tip.x}) {
        const Point aside{tip.y, -tip.x};
        paint('P', {centre, centre + tip, centre + (tip + aside) * 0.16}, ink::kLine, 0.8, ink::kLine);
        paint('P', {centre, centre + tip, centre + (tip - aside) * 0.16}, ink::kLine, 0.8);
      }
    }
    add_caption({"N", {16, ink::kLine, true}, kRoseRadius}, centre + Point{0, kRoseRadius + 12}, kSerif);
    clearings_.take(Rect::around(centre, {})
                        .grown(kRoseRadius)
                        .joined(Rect::around(centre + Point{0, kRoseRadius + 20}, {})));
  }

  void add_frame() {
    const Rect frame = clearings_.extent().grown(kFrameMargin);
    paint('p', corners_of(frame), ink::kLine, 1);
    paint('p', corners_of(frame.grown(6)), ink::kLine, 3);
    // Graphviz sizes the page by the nodes alone.
    for (const Point corner : {frame.grown(8).least, frame.grown(8).most})
      add_node(fmt::format("corner{}", extras_++), Rect::around(corner, {2, 2}), " ", "style=invis");
  }

  const Map& map_;
  std::string_view id_;
  Budget& budget_;
  WallSheet sheet_;
  std::vector<Track> tracks_;
  Clearings clearings_;
  std::vector<Tint> tints_;
  std::string ground_;
  std::string body_;
  std::size_t extras_ = 0;
};

}  // namespace

std::string wall_dot(const Map& map, std::string_view id, Budget& budget) {
  return WallDrawing(map, id, budget).source();
}

}  // namespace clew
