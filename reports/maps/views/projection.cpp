#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "reports/maps/views/views.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

using Node = Map::Node;
using Edge = Map::Edge;

// Each is a test of every state, so no more than this many are asked about at once.
constexpr std::size_t kMostGroupsAsked = 1024;
constexpr std::size_t kFates = 4;

/// Splits each of `groups` by `variable`, its first value first, and keeps those that hold a state, as far as
/// they fit `most_nodes`.
std::vector<Condition> split(const Scene& scene, const std::vector<Condition>& groups, VariableId variable,
                             std::size_t most_nodes) {
  Values values = scene.flat->possible[variable];
  std::stable_partition(values.begin(), values.end(),
                        [&](Value value) { return value == scene.world.start[variable]; });
  std::vector<Condition> asked;
  for (const Condition& group : groups) {
    for (std::size_t i = 0; i < values.size() && asked.size() < std::max(kMostGroupsAsked, most_nodes); ++i) {
      asked.emplace_back(group).push_back({variable, {values[i]}});
    }
  }
  const std::vector<Quotient::Part> parts = scene.solution->quotient(asked, false).value().parts;
  // If some must be left over, room is kept for a box of the rest for each fate.
  const bool all_fit = parts.size() <= most_nodes;
  std::vector<Condition> kept;
  for (std::size_t i = 0; i < parts.size() && parts[i].group < asked.size(); ++i) {
    const bool ends_group = i + 1 == parts.size() || parts[i + 1].group != parts[i].group;
    if (ends_group && (all_fit || i + 1 + kFates <= most_nodes)) kept.push_back(asked[parts[i].group]);
  }
  return kept;
}

Node node_for(const Scene& scene, const Quotient::Part& part, const Condition* group) {
  Node node{kind_of(part.fate), group == nullptr ? "all other values" : ""};
  for (std::size_t i = 0; group != nullptr && i < group->size(); ++i) {
    const Test& test = (*group)[i];
    if (test.variable == scene.room) {
      node.heading = scene.name_rooms(test.values);
      continue;
    }
    node.lines.push_back(fmt::format("{}: {}", scene.world.variables[test.variable].id,
                                     scene.world.domain(test.variable)[test.values.front()].name));
  }
  set_states(node, part.states);
  return node;
}

}  // namespace

std::optional<Map> projected_view(const Scene& scene, const std::vector<VariableId>& kept,
                                  std::size_t max_nodes) {
  if (!scene.solution->quotient({}, false)) return std::nullopt;
  std::vector<Condition> groups(1);
  std::vector<std::string> names;
  for (const VariableId variable : kept) {
    groups = split(scene, groups, variable, max_nodes);
    names.push_back(in_quotes(scene.world.variables[variable].id));
  }
  const Quotient quotient = scene.solution->quotient(groups, true).value();
  Map map = scene.blank("states", "States and moves, by " + listed(names) + " alone");
  map.key = {"all the states with these values that are safe",
             "a move from some of them; the move back is in brackets"};
  const auto start_group = static_cast<std::size_t>(
      std::ranges::find_if(groups, [&](const Condition& group) { return holds(group, scene.world.start); }) -
      groups.begin());
  std::vector<std::size_t> order;
  for (const Quotient::Part& part : quotient.parts) {
    const bool is_rest = part.group == groups.size();
    Node& node = map.nodes.emplace_back(node_for(scene, part, is_rest ? nullptr : &groups[part.group]));
    node.is_start = part.group == start_group && part.fate == scene.fate_of(scene.world.start);
    if (node.is_start) order.push_back(map.nodes.size() - 1);
    if (is_rest && map.folded.empty())
      map.folded.emplace_back("Folded: the values that do not fit share a box.");
  }

  std::vector<std::size_t> depths(map.nodes.size(), SIZE_MAX);
  depths[order.front()] = 0;
  for (std::size_t next = 0; next < order.size(); ++next) {
    const auto first = std::ranges::lower_bound(quotient.links, order[next], {}, &Quotient::Link::from);
    const auto last = std::ranges::upper_bound(quotient.links, order[next], {}, &Quotient::Link::from);
    for (const Quotient::Link& link : std::span(first, last)) {
      if (depths[link.to] == SIZE_MAX) depths[order.emplace_back(link.to)] = depths[link.from] + 1;
      const bool is_fatal =
          quotient.parts[link.from].fate == Fate::safe && quotient.parts[link.to].fate == Fate::stuck;
      map.edges.push_back({link.from, link.to, is_fatal ? Edge::Kind::fatal : Edge::Kind::undoable,
                           box_lines(scene.world.actions[link.action].label), false,
                           depths[link.to] > depths[link.from]});
    }
  }
  return map;
}

}  // namespace clew
