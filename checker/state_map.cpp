#include "checker/state_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "graph/components.hpp"
#include "support/text.hpp"
#include "worlds/interpreter.hpp"
#include "worlds/plain_search.hpp"

namespace clew {
namespace {

using Node = StateMap::Node;
using Edge = StateMap::Edge;

constexpr std::size_t kLineWidth = 34;

/// Adds "label a, b, c", over several lines if it is long.
void add_list(std::string label, const std::vector<std::string>& items, std::vector<std::string>& lines) {
  if (items.empty()) return;
  lines.push_back(std::move(label));
  for (const std::string& item : items) {
    const bool is_first = &item == &items.front();
    if (!is_first) lines.back() += ',';
    if (!is_first && lines.back().size() + item.size() > kLineWidth) lines.emplace_back();
    lines.back() += (lines.back().empty() ? "" : " ") + item;
  }
}

Node describe(const Model& model, const State& state) {
  Node node;
  std::vector<std::string> carried;
  std::vector<std::string> gone;
  std::vector<std::string> flags;
  std::vector<std::string> others;
  for (const VariableId id : model.variables.ids()) {
    const Variable& variable = model.variables[id];
    const DomainValue& value = model.domain(id)[state[id]];
    if (variable.role == Role::room) {
      node.heading = value.name;
    } else if (value.kind == DomainValue::Kind::carried) {
      carried.push_back(variable.id);
    } else if (state[id] == model.start[id]) {
      continue;
    } else if (value.kind == DomainValue::Kind::gone) {
      gone.push_back(variable.id);
    } else if (variable.role == Role::flag || variable.role == Role::mark) {
      flags.push_back(state[id] != 0 ? variable.id : "not " + variable.id);
    } else {
      others.push_back(
          fmt::format("{} {} {}", variable.id, variable.role == Role::place ? "in" : "=", value.id));
    }
  }
  add_list("has:", carried, node.lines);
  add_list("", others, node.lines);
  add_list("gone:", gone, node.lines);
  add_list("flags:", flags, node.lines);
  return node;
}

std::vector<Node> nodes_of(const Model& model, const PlainSpace& space, Requirement requirement) {
  std::vector<Node> nodes;
  std::vector<bool> goals;
  for (const State& state : space.states) {
    Node& node = nodes.emplace_back(describe(model, state));
    const Ending* ending = ending_of(model, state);
    if (ending != nullptr) node.kind = ending->won ? Node::Kind::won : Node::Kind::lost;
    goals.push_back(ending != nullptr && (ending->won || requirement == Requirement::ending));
  }
  const std::vector<bool> reaches_goal = space.reaching(std::move(goals));
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].kind == Node::Kind::safe && !reaches_goal[i]) nodes[i].kind = Node::Kind::stuck;
  }
  return nodes;
}

// States are in breadth-first order, so the first edge into each is on a shortest path to it.
void mark_shortest_win(StateMap& map) {
  const auto win = std::ranges::find(map.nodes, Node::Kind::won, &Node::kind);
  if (win == map.nodes.end()) return;
  for (auto at = static_cast<std::size_t>(win - map.nodes.begin()); at != 0;) {
    Edge& edge = *std::ranges::find(map.edges, at, &Edge::to);
    edge.kind = Edge::Kind::shortest_win;
    at = edge.from;
  }
}

}  // namespace

std::optional<StateMap> state_map(const Model& model, Requirement requirement, std::size_t max_nodes,
                                  const std::string& title) {
  const auto space = plain_search(model, model.start, max_nodes);
  if (!space) return std::nullopt;
  StateMap map{.title = model.about.title.empty() ? title : model.about.title,
               .nodes = nodes_of(model, *space, requirement)};

  std::vector<std::pair<std::size_t, std::size_t>> links;
  for (const PlainSpace::Edge& edge : space->edges) links.emplace_back(edge.from, edge.to);
  const std::vector<std::size_t> component = components(map.nodes.size(), links);
  const auto is_stuck = [&](std::size_t node) { return map.nodes[node].kind == Node::Kind::stuck; };
  for (const PlainSpace::Edge& edge : space->edges) {
    Edge::Kind kind = component[edge.from] == component[edge.to] ? Edge::Kind::undoable : Edge::Kind::one_way;
    if (!is_stuck(edge.from) && is_stuck(edge.to)) kind = Edge::Kind::fatal;
    map.edges.push_back({edge.from, edge.to, kind, model.actions[edge.action].label,
                         space->depths[edge.to] > space->depths[edge.from]});
  }
  mark_shortest_win(map);

  const auto count = [&](Node::Kind kind) { return std::ranges::count(map.nodes, kind, &Node::kind); };
  map.subtitle =
      fmt::format("{}, {}; {} won, {} stuck", counted(map.nodes.size(), "state"),
                  counted(map.edges.size(), "edge"), count(Node::Kind::won), count(Node::Kind::stuck));
  return map;
}

}  // namespace clew
