#include "reports/dot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "support/text.hpp"

namespace clew {
namespace {

using Node = StateMap::Node;
using Edge = StateMap::Edge;

constexpr std::size_t kLongestLine = 60;

// For HTML-like labels. Graphviz reads backslashes even there, as in \N.
std::string escaped(std::string_view text) {
  std::string safe = printable(text);
  if (safe.size() > kLongestLine) {
    std::size_t cut = kLongestLine;
    while (continues_character(safe[cut])) --cut;
    safe = safe.substr(0, cut) + "...";
  }
  std::string out;
  for (const char c : safe) {
    switch (c) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '"': out += "&quot;"; break;
      case '[': out += "&#91;"; break;
      case ']': out += "&#93;"; break;
      case '\\': out += "\\\\"; break;
      default: out += c;
    }
  }
  return out.empty() ? " " : out;
}

const char* style_of(Node::Kind kind) {
  switch (kind) {
    case Node::Kind::won: return R"(fillcolor="#c9ebd2", color="#1b7837", peripheries=2)";
    case Node::Kind::lost:
      return R"(fillcolor="#d9d9d9", color="#404040", style="filled,dashed", peripheries=2)";
    case Node::Kind::stuck: return R"(fillcolor="#ffc9c4", color=red, penwidth=2, style=filled)";
    case Node::Kind::safe: break;
  }
  return R"(fillcolor="#f4f6f8")";
}

const char* style_of(Edge::Kind kind) {
  switch (kind) {
    case Edge::Kind::shortest_win: return R"(color="#1f5fbf", fontcolor="#1f5fbf", penwidth=2.6, weight=8)";
    case Edge::Kind::fatal: return R"(color=red, fontcolor="#c00000", penwidth=2, style=dashed)";
    case Edge::Kind::one_way: return R"(color="#303030", fontcolor="#303030")";
    case Edge::Kind::undoable: break;
  }
  return R"(color="#a0a6ad", fontcolor="#606870")";
}

std::string node_line(const Node& node, std::size_t number) {
  const char* tag = node.kind == Node::Kind::won     ? "WON: "
                    : node.kind == Node::Kind::lost  ? "LOST: "
                    : node.kind == Node::Kind::stuck ? "STUCK: "
                                                     : "";
  std::string label = fmt::format("<b>{}{}{}</b>", number == 0 ? "START: " : "", tag, escaped(node.heading));
  for (const std::string& line : node.lines) label += "<br/>" + escaped(line);
  return fmt::format("  s{} [label=<{}>, {}];\n", number, label, style_of(node.kind));
}

// A move and the move that undoes it share one line, which halves the clutter.
std::string edge_lines(const std::vector<Edge>& edges) {
  std::multimap<std::pair<std::size_t, std::size_t>, const Edge*> undrawn;
  for (const Edge& edge : edges) undrawn.emplace(std::pair(edge.from, edge.to), &edge);
  std::string out;
  for (const Edge& edge : edges) {
    const auto own = undrawn.find({edge.from, edge.to});
    if (own == undrawn.end()) continue;
    const Edge& drawn = *undrawn.extract(undrawn.lower_bound({edge.from, edge.to})).mapped();
    std::string label = fmt::format("&nbsp;&nbsp;{}&nbsp;", escaped(drawn.label));
    std::string extra = drawn.leads_deeper ? "" : ", constraint=false";
    if (const auto back = undrawn.lower_bound({edge.to, edge.from});
        back != undrawn.end() && back->first == std::pair(edge.to, edge.from)) {
      label += fmt::format("<br/>&nbsp;&nbsp;({})&nbsp;", escaped(undrawn.extract(back).mapped()->label));
      extra += ", dir=both, arrowtail=onormal";
    }
    out += fmt::format("  s{} -> s{} [label=<{}>, {}{}];\n", drawn.from, drawn.to, label,
                       style_of(drawn.kind), extra);
  }
  return out;
}

std::string caption(const StateMap& map) {
  const auto has_node = [&](Node::Kind kind) { return std::ranges::count(map.nodes, kind, &Node::kind) > 0; };
  const auto has_edge = [&](Edge::Kind kind) { return std::ranges::count(map.edges, kind, &Edge::kind) > 0; };
  std::string rows;
  const auto explain = [&](bool present, std::string_view colour, std::string_view look,
                           std::string_view meaning) {
    if (!present) return;
    rows += fmt::format(
        R"(<tr><td align="right"><font color="{}"><b>{}</b></font></td><td align="left">{}</td></tr>)",
        colour, look, meaning);
  };
  explain(true, "#303030", "box", "a state: the room, and what differs from the start");
  explain(has_node(Node::Kind::stuck), "#c00000", "red, square box", "a stuck state");
  explain(has_edge(Edge::Kind::fatal), "#c00000", "red, dashed arrow", "a fatal move");
  explain(has_edge(Edge::Kind::shortest_win), "#1f5fbf", "thick, blue arrow", "the shortest win");
  explain(has_edge(Edge::Kind::one_way), "#303030", "black arrow", "a move that can never be undone");
  explain(has_edge(Edge::Kind::undoable), "#606870", "grey arrow",
          "a move that can; the move back is in brackets");
  return fmt::format(
      R"(<table border="0" cellspacing="3"><tr><td colspan="2"><font point-size="20"><b>{}</b></font></td></tr>)"
      R"(<tr><td colspan="2"><font point-size="13">{}</font></td></tr>{}<tr><td> </td></tr></table>)",
      escaped(map.title), escaped(map.subtitle), rows);
}

}  // namespace

std::string as_dot(const StateMap& map) {
  std::string out = fmt::format(
      "digraph states {{\n"
      "  graph [label=<{}>, labelloc=t, fontname=Helvetica, fontsize=11, nodesep=0.35, ranksep=0.3, "
      "pad=0.3];\n"
      "  node [shape=box, style=\"filled,rounded\", color=\"#606870\", fontname=Helvetica, fontsize=11];\n"
      "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.8];\n",
      caption(map));
  for (std::size_t number = 0; number < map.nodes.size(); ++number) {
    out += node_line(map.nodes[number], number);
  }
  return out + edge_lines(map.edges) + "}\n";
}

}  // namespace clew
