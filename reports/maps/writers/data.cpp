// A map for other programs: GraphML and JSON, with the same fields.

#include <fmt/format.h>

#include <array>

#include "reports/json_values.hpp"
#include "reports/lists.hpp"
#include "reports/maps/map.hpp"
#include "support/id_vector.hpp"

namespace clew {
namespace {

constexpr std::array kNodeKinds{"plain", "won", "lost", "stuck", "unreached"};
constexpr std::array kEdgeKinds{"never", "undoable", "one-way", "win", "fatal"};

std::string data(std::string_view key, std::string_view text) {
  return fmt::format(R"(<data key="{}">{}</data>)", key, xml_text(text));
}

std::string on_a_line(const Strings& lines) { return separated(lines, " "); }

/// All that a box says, but for its heading and alarms.
std::string text_in(const Map::Node& node) {
  Strings all;
  for (const Strings* lines : {&node.subgoals, &node.lines, &node.shortcuts, &node.dangers})
    append_all(all, *lines);
  return on_a_line(all);
}

std::string node_element(const Map::Node& node, std::size_t number) {
  std::string all = data("label", node.heading) + data("kind", kNodeKinds.at(index_of(node.kind))) +
                    data("text", text_in(node)) + data("alarms", on_a_line(node.alarms)) +
                    data("start", fmt::to_string(node.is_start)) +
                    data("unavoidable", fmt::to_string(node.is_unavoidable)) +
                    data("stuck_share", fmt::to_string(node.stuck_share));
  if (!node.region.empty()) all += data("region", node.region);
  if (node.states) all += data("states", node.states->decimal());
  if (node.cell) all += data("x", fmt::to_string(node.cell->x)) + data("y", fmt::to_string(node.cell->y));
  return fmt::format("    <node id=\"n{}\">{}</node>\n", number, all);
}

}  // namespace

std::string as_graphml(const Map& map) {
  std::string out = R"(<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="title" for="graph" attr.name="title" attr.type="string"/>
  <key id="subtitle" for="graph" attr.name="subtitle" attr.type="string"/>
  <key id="figures" for="graph" attr.name="figures" attr.type="string"/>
  <key id="folded" for="graph" attr.name="folded" attr.type="string"/>
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="kind" for="node" attr.name="kind" attr.type="string"/>
  <key id="text" for="node" attr.name="text" attr.type="string"/>
  <key id="alarms" for="node" attr.name="alarms" attr.type="string"/>
  <key id="start" for="node" attr.name="start" attr.type="boolean"/>
  <key id="unavoidable" for="node" attr.name="unavoidable" attr.type="boolean"/>
  <key id="stuck_share" for="node" attr.name="stuck_share" attr.type="double"/>
  <key id="states" for="node" attr.name="states" attr.type="string"/>
  <key id="region" for="node" attr.name="region" attr.type="string"/>
  <key id="x" for="node" attr.name="x" attr.type="int"/>
  <key id="y" for="node" attr.name="y" attr.type="int"/>
  <key id="edge_label" for="edge" attr.name="label" attr.type="string"/>
  <key id="way" for="edge" attr.name="way" attr.type="string"/>
  <key id="edge_kind" for="edge" attr.name="kind" attr.type="string"/>
  <key id="locked" for="edge" attr.name="locked" attr.type="boolean"/>
)";
  out += fmt::format("  <graph id=\"{}\" edgedefault=\"directed\">\n    {}{}{}\n", map.view,
                     data("title", map.title), data("subtitle", map.subtitle) + data("figures", map.figures),
                     data("folded", on_a_line(map.folded)));
  for (std::size_t number = 0; number < map.nodes.size(); ++number)
    out += node_element(map.nodes[number], number);
  for (const Map::Edge& edge : map.edges) {
    out += fmt::format(
        "    <edge source=\"n{}\" target=\"n{}\">{}{}{}</edge>\n", edge.from, edge.to,
        data("edge_label", on_a_line(edge.label)) + (edge.way.empty() ? "" : data("way", edge.way)),
        data("edge_kind", kEdgeKinds.at(index_of(edge.kind))),
        data("locked", fmt::to_string(edge.is_locked)));
  }
  return out + "  </graph>\n</graphml>\n";
}

std::string as_json(const Map& map) {
  const auto node_json = [](const Map::Node& node) {
    return Json{{"label", node.heading},
                {"kind", kNodeKinds.at(index_of(node.kind))},
                {"text", text_in(node)},
                {"alarms", on_a_line(node.alarms)},
                {"start", node.is_start},
                {"unavoidable", node.is_unavoidable},
                {"stuck_share", node.stuck_share},
                {"states", node.states},
                {"rooms", node.rooms},
                {"region", node.region},
                {"x", node.cell ? Json(node.cell->x) : Json()},
                {"y", node.cell ? Json(node.cell->y) : Json()}};
  };
  const auto edge_json = [](const Map::Edge& edge) {
    return Json{{"from", edge.from},
                {"to", edge.to},
                {"label", on_a_line(edge.label)},
                {"way", edge.way},
                {"kind", kEdgeKinds.at(index_of(edge.kind))},
                {"locked", edge.is_locked}};
  };
  const auto table_json = [](const Map::Inset& inset) {
    return Json{{"title", inset.title}, {"columns", inset.columns}, {"rows", inset.rows}};
  };
  return bytes_of({{"schema", kSchema},
                   {"view", map.view},
                   {"title", map.title},
                   {"subtitle", map.subtitle},
                   {"figures", map.figures},
                   {"folded", map.folded},
                   {"nodes", list(map.nodes, node_json)},
                   {"edges", list(map.edges, edge_json)},
                   {"tables", list(map.insets, table_json)}});
}

}  // namespace clew
