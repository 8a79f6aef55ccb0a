// A map for other programs: GraphML and JSON, with the same fields.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "reports/json_values.hpp"
#include "reports/maps/map.hpp"
#include "reports/markup.hpp"
#include "support/id_vector.hpp"

namespace clew {
namespace {

constexpr std::array kNodeKinds{"plain", "won", "lost", "stuck", "unreached"};
constexpr std::array kEdgeKinds{"never", "undoable", "one-way", "win", "fatal"};

std::string data(std::string_view key, std::string_view text) {
  return fmt::format(R"(<data key="{}">{}</data>)", key, xml_text(text));
}

std::string joined(const std::vector<std::string>& lines) { return fmt::format("{}", fmt::join(lines, " ")); }

/// All that a box says, but for its heading and alarms.
std::string text_in(const Map::Node& node) {
  std::vector<std::string> all;
  for (const std::vector<std::string>* lines : {&node.prizes, &node.lines, &node.shortcuts, &node.dangers})
    all.insert(all.end(), lines->begin(), lines->end());
  return joined(all);
}

std::string node_element(const Map::Node& node, std::size_t number) {
  std::string all = data("label", node.heading) + data("kind", kNodeKinds.at(index_of(node.kind))) +
                    data("text", text_in(node)) + data("alarms", joined(node.alarms)) +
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
  struct Key {
    const char* id;
    const char* owner;
    const char* name;
    const char* type;
  };
  constexpr std::array<Key, 19> kKeys{{{"title", "graph", "title", "string"},
                                       {"subtitle", "graph", "subtitle", "string"},
                                       {"figures", "graph", "figures", "string"},
                                       {"folded", "graph", "folded", "string"},
                                       {"label", "node", "label", "string"},
                                       {"kind", "node", "kind", "string"},
                                       {"text", "node", "text", "string"},
                                       {"alarms", "node", "alarms", "string"},
                                       {"start", "node", "start", "boolean"},
                                       {"unavoidable", "node", "unavoidable", "boolean"},
                                       {"stuck_share", "node", "stuck_share", "double"},
                                       {"states", "node", "states", "string"},
                                       {"region", "node", "region", "string"},
                                       {"x", "node", "x", "int"},
                                       {"y", "node", "y", "int"},
                                       {"edge_label", "edge", "label", "string"},
                                       {"way", "edge", "way", "string"},
                                       {"edge_kind", "edge", "kind", "string"},
                                       {"locked", "edge", "locked", "boolean"}}};
  std::string out =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml "
      "xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  for (const Key& key : kKeys) {
    out += fmt::format("  <key id=\"{}\" for=\"{}\" attr.name=\"{}\" attr.type=\"{}\"/>\n", key.id, key.owner,
                       key.name, key.type);
  }
  out += fmt::format("  <graph id=\"{}\" edgedefault=\"directed\">\n    {}{}{}\n", map.view,
                     data("title", map.title), data("subtitle", map.subtitle) + data("figures", map.figures),
                     data("folded", joined(map.folded)));
  for (std::size_t number = 0; number < map.nodes.size(); ++number)
    out += node_element(map.nodes[number], number);
  for (const Map::Edge& edge : map.edges) {
    out +=
        fmt::format("    <edge source=\"n{}\" target=\"n{}\">{}{}{}</edge>\n", edge.from, edge.to,
                    data("edge_label", joined(edge.label)) + (edge.way.empty() ? "" : data("way", edge.way)),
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
                {"alarms", joined(node.alarms)},
                {"start", node.is_start},
                {"unavoidable", node.is_unavoidable},
                {"stuck_share", node.stuck_share},
                {"states", count(node.states)},
                {"rooms", node.rooms},
                {"region", node.region},
                {"x", node.cell ? Json(node.cell->x) : Json()},
                {"y", node.cell ? Json(node.cell->y) : Json()}};
  };
  const auto edge_json = [](const Map::Edge& edge) {
    return Json{{"from", edge.from},
                {"to", edge.to},
                {"label", joined(edge.label)},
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
