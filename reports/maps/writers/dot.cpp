#include <fmt/format.h>

#include <array>
#include <map>

#include "reports/maps/wall/wall.hpp"
#include "support/id_vector.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

using Node = Map::Node;
using Edge = Map::Edge;

constexpr std::size_t kCaptionWidth = 90;
constexpr const char* kRed = "#c00000";

std::string style_of(const Node& node) {
  switch (node.kind) {
    case Node::Kind::won: return R"(fillcolor="#c9ebd2", color="#1b7837", peripheries=2)";
    case Node::Kind::lost:
      return R"(fillcolor="#d9d9d9", color="#404040", style="filled,dashed", peripheries=2)";
    case Node::Kind::stuck: return R"(fillcolor="#ffb3ab", color=red, penwidth=2.4, style=filled)";
    case Node::Kind::unreached:
      return R"(fillcolor=white, fontcolor="#606870", style="filled,rounded,dotted")";
    case Node::Kind::plain: break;
  }
  // The least share must still show, and the greatest still carry black text.
  const double shade = node.stuck_share > 0 ? 0.06 + 0.94 * std::sqrt(node.stuck_share) : 0;
  const auto mix = [&](double clear, double full) { return std::lround(clear + (full - clear) * shade); };
  return fmt::format(R"(fillcolor="#{:02x}{:02x}{:02x}"{})", mix(244, 255), mix(246, 150), mix(248, 138),
                     node.is_unavoidable ? R"(, color="#1f5fbf", penwidth=2.6)" : "");
}

constexpr std::array kEdgeStyles{R"(color="#808890", fontcolor="#606870", style=dotted)",  // never
                                 R"(color="#8a9199", fontcolor="#505860")",                // undoable
                                 R"(color="#303030", fontcolor="#303030")",                // one way
                                 R"(color="#1f5fbf", fontcolor="#1f5fbf", penwidth=2.8, weight=12)",  // win
                                 R"(color=red, fontcolor="#c00000", penwidth=2, style=dashed)"};      // fatal

/// A node's first line.
std::string heading_of(const Node& node) {
  constexpr std::array kTags{"", "WON", "LOST", "STUCK", "UNREACHABLE"};
  return spaced({node.is_start ? "START" : "", kTags.at(index_of(node.kind)), node.heading}, ": ");
}

/// The columns or the rows of a grid. Each is as large as its own boxes and labels need.
struct Axis {
  double least_gap;
  std::map<int, double> sizes = {};
  std::map<int, double> gaps = {};  ///< After each.
  std::map<int, double> centres = {};

  void fit_box(int at, double size) { sizes[at] = std::max({sizes[at], size, least_gap}); }
  void fit_label(int a, int b, double size) {
    if (std::abs(a - b) == 1) gaps[std::min(a, b)] = std::max(gaps[std::min(a, b)], size + least_gap * 0.7);
  }
  void find_centres() {
    double edge = 0;
    for (int at = sizes.begin()->first; at <= sizes.rbegin()->first; ++at) {
      fit_box(at, 0);
      centres[at] = edge + sizes[at] / 2;
      edge += sizes[at] + std::max(gaps[at], least_gap);
    }
  }
};

/// By node, in points.
Polyline positions_on_grid(const Map& map) {
  // Graphviz's own estimates of Helvetica at size 11 are close to these.
  constexpr double kCharacterWidth = 6.2;
  constexpr double kLineHeight = 13;
  const auto width_of = [](const Strings& lines) {
    std::size_t width = 0;
    for (const std::string& line : lines) width = std::max(width, std::min(line.size(), kLongestLine));
    return static_cast<double>(width) * kCharacterWidth;
  };
  Axis columns{52};
  Axis rows{44};
  for (const Node& node : map.nodes) {
    const double bold = std::max(width_of({heading_of(node)}), width_of(node.alarms)) * 9 / 8;
    columns.fit_box(node.cell->x, 20 + std::max(bold, width_of(node.lines)));
    rows.fit_box(node.cell->y,
                 12 + static_cast<double>(1 + node.lines.size() + node.alarms.size()) * kLineHeight);
  }
  for (const Edge& edge : map.edges) {
    const Cell from = *map.nodes[edge.from].cell;
    const Cell to = *map.nodes[edge.to].cell;
    if (edge.label.empty()) continue;
    if (from.y == to.y) columns.fit_label(from.x, to.x, width_of(edge.label));
    rows.fit_label(from.y, to.y, static_cast<double>(edge.label.size() + 1) * kLineHeight);
  }
  columns.find_centres();
  rows.find_centres();
  return mapped(map.nodes, [&](const Node& node) {
    return Point{columns.centres.at(node.cell->x), rows.centres.at(node.cell->y)};
  });
}

std::string node_attributes(const Node& node) {
  std::string label = fmt::format("<b>{}</b>", label_text(heading_of(node)));
  for (const std::string& line : node.lines) label += "<br/>" + label_text(line);
  for (const std::string& line : node.alarms)
    label += fmt::format(R"(<br/><font color="#8b0000"><b>{}</b></font>)", label_text(line));
  const std::string margin =
      fmt::format(R"(, margin="{:.2f},{:.2f}")", 0.11 + 0.4 * node.bulk, 0.055 + 0.2 * node.bulk);
  return fmt::format("label=<{}>, {}{}", label, style_of(node), node.bulk > 0 ? margin : "");
}

std::string edge_line(const Edge& first, const Edge* second) {
  const bool is_turned = second != nullptr && second->kind > first.kind;
  const Edge& main = is_turned ? *second : first;
  const Edge* back = is_turned ? &first : second;
  Strings lines = mapped(main.label, label_text);
  const std::size_t own_lines = lines.size();
  for (std::size_t i = 0; back != nullptr && i < back->label.size(); ++i) {
    if (std::ranges::count(main.label, back->label[i]) == 0) lines.push_back(label_text(back->label[i]));
  }
  if (lines.size() > own_lines) {
    lines[own_lines].insert(lines[own_lines].begin(), '(');
    lines.back() += ')';
  }
  std::string extra =
      first.leads_deeper || (second != nullptr && second->leads_deeper) ? "" : ", constraint=false";
  const std::string head = main.is_locked ? "normalnonetee" : "normal";
  const bool has_tail = back != nullptr && back->kind != Edge::Kind::never;
  const std::string tail = !has_tail ? "none" : back->is_locked ? "onormalnonetee" : "onormal";
  // Ranks follow the line as written, so it is written from the shallower end.
  const bool is_reversed = back != nullptr && back->leads_deeper && !main.leads_deeper;
  extra += fmt::format(", dir=both, arrowhead={}, arrowtail={}", is_reversed ? tail : head,
                       is_reversed ? head : tail);
  if (!lines.empty())
    extra += ", label=<&nbsp;&nbsp;" + separated(lines, "&nbsp;<br/>&nbsp;&nbsp;") + "&nbsp;>";
  return fmt::format("  n{} -> n{} [{}{}];\n", is_reversed ? main.to : main.from,
                     is_reversed ? main.from : main.to, kEdgeStyles.at(index_of(main.kind)), extra);
}

// A move and the move that undoes it share one line, which halves the clutter.
std::string edge_lines(const Map& map) {
  std::multimap<std::pair<std::size_t, std::size_t>, const Edge*> undrawn;
  for (const Edge& edge : map.edges) undrawn.emplace(std::pair(edge.from, edge.to), &edge);
  const auto is_ordinary = [](const Edge* edge) {
    return edge->kind != Edge::Kind::fatal && edge->kind != Edge::Kind::never;
  };
  std::string out;
  for (const Edge& edge : map.edges) {
    const auto [first, end] = undrawn.equal_range({edge.from, edge.to});
    if (first == end) continue;
    const Edge* there = undrawn.extract(first).mapped();
    const auto [back, end_back] = undrawn.equal_range({edge.to, edge.from});
    const bool shares =
        back != end_back && (map.view == "rooms" || (is_ordinary(there) && is_ordinary(back->second)));
    out += edge_line(*there, shares ? undrawn.extract(back).mapped() : nullptr);
  }
  return out;
}

std::string legend_rows(const Map& map) {
  std::string rows;
  const auto explain = [&](bool present, std::string_view colour, std::string_view look,
                           std::string_view meaning) {
    if (!present) return;
    rows += fmt::format(
        R"(<tr><td align="right"><font color="{}"><b>{}</b></font></td><td align="left">{}</td></tr>)",
        colour, look, meaning);
  };
  const auto is_shaded = [](const Node& one) { return one.kind == Node::Kind::plain && one.stuck_share > 0; };
  explain(true, "#303030", "round box", map.key.node);
  explain(std::ranges::any_of(map.nodes, &Node::is_unavoidable), "#1f5fbf", "thick border",
          "every win passes through it");
  explain(std::ranges::any_of(map.nodes, is_shaded), kRed, "shaded box",
          "the darker, the more of its states are stuck");
  explain(map.has(Node::Kind::stuck), kRed, "red, square box", "the player is stuck");
  explain(map.has(Node::Kind::unreached), "#606870", "dotted box", "the player can never get there");
  explain(
      map.has(Edge::Kind::fatal), kRed, "red, dashed arrow",
      map.view == "rooms" ? "an exit that can be fatal, toward the filled head" : "a move that can be fatal");
  explain(map.has(Edge::Kind::win), "#1f5fbf", "thick, blue arrow", map.key.win);
  explain(map.has(Edge::Kind::one_way), "#303030", "black arrow", map.key.one_way);
  explain(map.has(Edge::Kind::undoable), "#606870", "grey line", map.key.undoable);
  explain(map.has(Edge::Kind::never), "#606870", "dotted arrow", "an exit that can never be taken");
  explain(std::ranges::any_of(map.edges, &Edge::is_locked), "#303030", "barred arrow",
          "a lock, with what it needs");
  return rows;
}

std::string caption_of(const Map& map) {
  const auto wide = [](int size, const std::string& markup) {
    return fmt::format(R"(<tr><td colspan="2"><font point-size="{}">{}</font></td></tr>)", size, markup);
  };
  std::string rows = wide(20, "<b>" + label_text(map.title) + "</b>");
  for (const std::string& line : wrapped(map.subtitle, kCaptionWidth)) rows += wide(13, label_text(line));
  rows += wide(13, label_text(map.figures));
  for (const std::string& note : map.folded) {
    for (const std::string& line : wrapped(note, kCaptionWidth))
      rows += wide(11, "<i>" + label_text(line) + "</i>");
  }
  return fmt::format(R"(<table border="0" cellspacing="3">{}{}<tr><td> </td></tr></table>)", rows,
                     legend_rows(map));
}

}  // namespace

std::string as_dot(const Map& map, Budget& budget, std::string_view id) {
  if (map.is_for_wall) return wall_dot(map, id, budget);
  const bool is_on_grid = !map.nodes.empty() && map.nodes.front().cell;
  const char* spacing = map.view == "rooms" ? "nodesep=0.5, ranksep=0.6" : "nodesep=0.35, ranksep=0.35";
  std::string out = fmt::format(
      "digraph {} {{\n"
      "  graph [id=\"{}\", label=<{}>, labelloc=t, fontname=Helvetica, fontsize=11, pad=0.3, tooltip=\" "
      "\", {}];\n"
      "  node [shape=box, style=\"filled,rounded\", color=\"#606870\", fontname=Helvetica, fontsize=11];\n"
      "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.8];\n",
      map.view, id, caption_of(map),
      is_on_grid ? "layout=neato, inputscale=72, splines=true, outputorder=edgesfirst" : spacing);
  const Polyline positions = is_on_grid ? positions_on_grid(map) : Polyline();
  for (std::size_t i = 0; i < map.nodes.size(); ++i) {
    out += fmt::format(
        "  n{0} [id=\"{1}-n{0}\", {2}{3}];\n", i, id, node_attributes(map.nodes[i]),
        is_on_grid ? fmt::format(R"(, pos="{:.0f},{:.0f}!")", positions[i].x, positions[i].y) : "");
  }
  return out + edge_lines(map) + "}\n";
}

}  // namespace clew
