#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "graph/components.hpp"
#include "reports/maps/views/views.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

using Node = Map::Node;
using Edge = Map::Edge;

// In actions tried: a few tens of milliseconds.
constexpr std::size_t kWorkForStages = 6'000'000;

/// The condensation of a small world's graph.
class Stages {
 public:
  Stages(const Scene& scene, PlainSpace space)
      : scene_(scene), space_(std::move(space)), map_(blank_progress(scene)) {}

  /// Nothing if it would have more than `most` nodes or edges. Arrows make a web of it sooner than boxes do.
  std::optional<Map> draw(std::size_t most) && {
    Links links;
    for (const PlainSpace::Edge& edge : space_.edges) links.emplace_back(edge.from, edge.to);
    component_ = components(space_.states.size(), links);
    for (const State& state : space_.states) {
      scene_.effort.spend(1);
      fates_.push_back(scene_.fate_of(state));
    }
    // If the player is stuck from the start, the stuck stages are all that there is to show.
    shows_stuck_ = fates_.front() == Fate::stuck;
    for (std::size_t state = 0; state < fates_.size(); ++state) {
      if (fates_[state] != Fate::stuck || shows_stuck_) members_[node_of(state)].push_back(state);
      if (map_.nodes.size() > most) return std::nullopt;
    }
    first_sources_.assign(space_.states.size(), 0);
    for (auto edge = space_.edges.rbegin(); edge != space_.edges.rend(); ++edge)
      first_sources_[edge->to] = edge->from;
    for (const auto& [node, states] : members_) describe(map_.nodes[node], states);
    add_win();
    for (const PlainSpace::Edge& edge : space_.edges)
      add_edge(edge.from, edge.to, edge.action, Edge::Kind::one_way);
    for (const auto& [ends, actions] : actions_) label(map_.edges[edge_between_.at(ends)], actions);
    if (!scene_.report.win_path && !scene_.report.findings.empty())
      map_.nodes.push_back(scene_.finding_node(0));
    if (map_.nodes.size() > most || map_.edges.size() > most) return std::nullopt;
    mark_unavoidable();
    size_by_states(map_);
    if (!finding_nodes_.empty())
      map_.folded.emplace_back("Stuck states are grouped by the finding that leads to them.");
    return std::move(map_);
  }

 private:
  using Ends = std::pair<std::size_t, std::size_t>;

  std::size_t node_of(std::size_t state) {
    const bool is_ending = fates_[state] == Fate::won || fates_[state] == Fate::lost;
    const Ending* named = scene_.report.endings ? ending_of(scene_.world, space_.states[state]) : nullptr;
    const auto number = named != nullptr ? static_cast<std::size_t>(named - scene_.world.endings.data()) : 0;
    const auto [entry, is_new] =
        nodes_.try_emplace({fates_[state], is_ending ? number : component_[state]}, map_.nodes.size());
    if (is_new) map_.nodes.push_back({.kind = kind_of(fates_[state]), .is_start = state == 0});
    if (is_new && named != nullptr) map_.nodes.back().lines = box_lines(in_quotes(named->id));
    return entry->second;
  }

  void describe(Node& node, const std::vector<std::size_t>& states) const {
    if (node.kind == Node::Kind::plain || node.kind == Node::Kind::stuck) {
      const State& first = space_.states[states.front()];
      IdVector<VariableId, bool> is_fixed(first.size(), true);
      std::vector<Value> rooms;
      std::set<Value> seen;
      for (const std::size_t state : states) {
        scene_.effort.spend(1);
        const State& other = space_.states[state];
        for (const VariableId variable : first.ids())
          is_fixed[variable] = is_fixed[variable] && other[variable] == first[variable];
        if (scene_.room && seen.insert(other[*scene_.room]).second) rooms.push_back(other[*scene_.room]);
      }
      // It is named by what the first way into it achieves, and lists all that has been.
      const auto news = states.front() == 0
                            ? std::vector<std::string>()
                            : scene_.differences(space_.states[first_sources_[states.front()]], first);
      node.lines = scene_.differences(scene_.world.start, first, is_fixed);
      node.heading = news.empty() ? scene_.name_rooms(rooms) : "now " + news.front();
      const auto same_kind = std::ranges::find_if(node.lines, [&](const std::string& line) {
        return !news.empty() &&
               line.substr(0, line.find(' ')) == news.front().substr(0, news.front().find(' ')) &&
               !line.ends_with(',');
      });
      if (same_kind != node.lines.end()) {
        node.heading = *same_kind;
        node.lines.erase(same_kind);
      }
      if (!news.empty() && !rooms.empty()) node.lines.push_back("in " + scene_.name_rooms(rooms));
    }
    set_states(node, states.size());
  }

  void add_win() {
    const std::vector<State> along = scene_.states_along(scene_.win);
    for (std::size_t move = 0, from = 0; move < scene_.win.size(); ++move) {
      auto edge = std::ranges::lower_bound(space_.edges, from, {}, &PlainSpace::Edge::from);
      while (space_.states[edge->to] != along[move + 1]) ++edge;
      add_edge(std::exchange(from, edge->to), edge->to, scene_.win[move].action, Edge::Kind::win);
    }
  }

  void add_edge(std::size_t from, std::size_t to, ActionId action, Edge::Kind kind) {
    scene_.effort.spend(1);
    if (component_[from] == component_[to] || (fates_[from] == Fate::stuck && !shows_stuck_)) return;
    const bool is_fatal = fates_[to] == Fate::stuck && !shows_stuck_;
    const Ends ends{node_of(from), is_fatal ? finding_node(scene_.finding_of(action).value()) : node_of(to)};
    if (edge_between_.try_emplace(ends, map_.edges.size()).second) {
      map_.edges.push_back({ends.first, ends.second, is_fatal ? Edge::Kind::fatal : kind});
    }
    if (std::vector<ActionId>& actions = actions_[ends]; std::ranges::count(actions, action) == 0)
      actions.push_back(action);
  }

  std::size_t finding_node(std::size_t finding) {
    const auto [entry, is_new] = finding_nodes_.try_emplace(finding, map_.nodes.size());
    if (is_new) map_.nodes.push_back(scene_.finding_node(finding));
    return entry->second;
  }

  void label(Edge& edge, const std::vector<ActionId>& actions) const {
    edge.label = box_lines(scene_.world.actions[actions.front()].label);
    if (actions.size() > 1) edge.label.push_back("or " + counted(actions.size() - 1, "other"));
  }

  void mark_unavoidable() {
    if (!scene_.report.win_path) return;
    Links links;
    for (const Edge& edge : map_.edges) links.emplace_back(edge.from, edge.to);
    const std::size_t any_win = map_.nodes.size();
    for (const auto& [key, node] : nodes_) {
      if (key.first == Fate::won) links.emplace_back(node, any_win);
    }
    for (const std::size_t node : dominators_of(any_win + 1, links, 0, any_win)) {
      if (map_.nodes[node].kind != Node::Kind::won) map_.nodes[node].is_unavoidable = true;
    }
  }

  const Scene& scene_;
  PlainSpace space_;
  Map map_;
  std::vector<std::size_t> component_;
  std::vector<Fate> fates_;
  std::vector<std::size_t> first_sources_;  ///< By state: where its first edge comes from.
  bool shows_stuck_ = false;
  std::map<std::pair<Fate, std::size_t>, std::size_t> nodes_;
  std::map<std::size_t, std::vector<std::size_t>> members_;
  std::map<std::size_t, std::size_t> finding_nodes_;
  std::map<Ends, std::size_t> edge_between_;
  std::map<Ends, std::vector<ActionId>> actions_;
};

}  // namespace

Map blank_progress(const Scene& scene) {
  Map map = scene.blank("progress", "How the game advances");
  map.key = {"a stage: states that the player can wander between. More states make a larger box.", "",
             "a move that can never be undone", scene.report.win_is_shortest ? "the shortest win" : "a win"};
  return map;
}

void size_by_states(Map& map) {
  const auto magnitude = [](const Node& node) {
    if (!node.states || node.kind != Node::Kind::plain) return 0.0;
    const std::string& digits = node.states->decimal();
    return static_cast<double>(digits.size()) + std::log10(std::stod("0." + digits.substr(0, 9)));
  };
  double most = 1;
  for (const Node& node : map.nodes) most = std::max(most, magnitude(node));
  for (Node& node : map.nodes) node.bulk = std::max(0.0, magnitude(node)) / most;
}

Map progress_view(const Scene& scene, std::size_t max_nodes) {
  const World& world = scene.world;
  const std::size_t most_states = kWorkForStages / (world.actions.size() + world.variables.size());
  if (scene.report.counts.states && *scene.report.counts.states <= most_states) {
    PlainSpace space = plain_search(world, world.start, most_states, &scene.effort.budget()).value();
    if (auto map = Stages(scene, std::move(space)).draw(max_nodes)) return std::move(*map);
  }
  return progress_along_win(scene, max_nodes);
}

}  // namespace clew
