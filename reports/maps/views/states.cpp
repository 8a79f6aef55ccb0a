#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "graph/components.hpp"
#include "reports/maps/views/views.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

using Node = Map::Node;
using Edge = Map::Edge;

// A trace is drawn by its first few and its last few states.
constexpr std::size_t kMostTraceStates = 12;
constexpr std::size_t kMostFindingsTraced = 3;
// Past this many lines, a box says what the last move changed, and not all that differs from the start.
constexpr std::size_t kMostLines = 5;

/// Some of a world's states, and the real edges between them.
class Excerpt {
 public:
  Excerpt(const Scene& scene, std::size_t max_nodes)
      : scene_(scene),
        index_(*scene.flat),
        max_nodes_(max_nodes),
        map_(scene.blank("states", "States and moves")) {}

  Map whole() && {
    add(scene_.world.start, scene_.world.start);
    add_neighbours(SIZE_MAX);
    return finish(true);
  }

  /// The win, and the traces of the first findings.
  Map outline() && {
    const std::size_t findings =
        std::min({scene_.report.traps().size(), kMostFindingsTraced, max_nodes_ / 3 - 1});
    const std::size_t each = std::min(kMostTraceStates, max_nodes_ / (findings + 1));
    add_trace(scene_.win, each, Edge::Kind::win);
    for (std::size_t number = 0; number < findings; ++number)
      add_trace(scene_.report.traps()[number].choices, each, Edge::Kind::undoable);
    std::vector<std::string> goals{scene_.win.empty() ? "" : "to the win",
                                   findings > 0 ? "to the first findings" : ""};
    std::erase(goals, "");
    if (goals.empty()) add_neighbours(1);
    map_.folded.push_back(fmt::format(
        "Folded: only {} {} are drawn; --around and --project show others.", counted(visits_.size(), "state"),
        goals.empty() ? "at and next to the start" : "on the way " + listed(goals)));
    return finish(false);
  }

  Map around(std::size_t number, std::size_t radius) && {
    const std::vector<State> states = scene_.states_along(scene_.report.traps()[number].choices);
    const std::size_t before = states.size() - 2;
    for (std::size_t i = before - std::min({before, radius, max_nodes_ - 2}); i < states.size(); ++i)
      add(states[i], states[i - (i > 0 ? 1 : 0)]);
    const std::size_t centre = numbers_.at(states[before]);
    const bool is_whole = add_neighbours(radius, centre);
    visits_[centre].is_centre = true;
    map_.folded.push_back(fmt::format(
        "Folded: only the last moves to finding {}, and {}states within {} of its fatal one, are drawn.",
        number + 1, is_whole ? "the " : "the nearest ", counted(radius, "move")));
    return finish(false);
  }

 private:
  struct Visit {
    State state;
    State parent;
    bool is_centre = false;
  };

  std::size_t add(const State& state, const State& parent) {
    const auto [entry, is_new] = numbers_.try_emplace(state, visits_.size());
    if (is_new) visits_.push_back({state, parent});
    return entry->second;
  }

  /// Returns whether they all fitted.
  bool add_neighbours(std::size_t radius, std::size_t centre = 0) {
    std::vector<std::size_t> layer{centre};
    std::set<std::size_t> seen{centre};
    for (std::size_t distance = 0; distance < radius && !layer.empty(); ++distance) {
      for (const std::size_t from : std::exchange(layer, {})) {
        scene_.effort.budget().require();
        const State state = visits_[from].state;
        for (const Move& move : index_.moves_from(state)) {
          if (visits_.size() == max_nodes_ && !numbers_.contains(move.next)) return false;
          if (const std::size_t to = add(move.next, state); seen.insert(to).second) layer.push_back(to);
        }
      }
    }
    return true;
  }

  void add_trace(const Trace& trace, std::size_t most, Edge::Kind kind) {
    const std::vector<State> states = scene_.states_along(trace);
    const std::size_t head = std::max<std::size_t>(most / 3, 1);
    for (std::size_t i = 0, last = 0; i < states.size(); last = i++) {
      if (i == head && states.size() > most) i = states.size() - (most - head);
      const std::size_t to = add(states[i], states[i - (i > 0 ? 1 : 0)]);
      if (i > last + 1)
        map_.edges.push_back(
            {numbers_.at(states[last]), to, kind, {"... " + counted(i - last, "move") + " ..."}});
    }
  }

  Map finish(bool is_whole) {
    const auto describe = [&](const Visit& visit, bool from_start) {
      scene_.effort.budget().require();
      return scene_.differences(from_start ? scene_.world.start : visit.parent, visit.state);
    };
    const bool from_start = std::ranges::all_of(visits_, [&](const Visit& visit) {
      return describe(visit, true).size() <= kMostLines && differing(visit.state) <= 2 * kMostLines;
    });
    for (const Visit& visit : visits_) {
      Node& node = map_.nodes.emplace_back(
          Node{kind_of(scene_.fate_of(visit.state)), "", describe(visit, from_start)});
      if (scene_.room) node.heading = scene_.name_rooms({visit.state[*scene_.room]});
      node.is_start = visit.state == scene_.world.start;
      if (visit.is_centre) node.alarms.emplace_back("one move from the trap");
    }
    add_edges();
    if (is_whole) mark_one_way();
    map_.key = {from_start ? "a state: the room, and what differs from the start"
                           : "a state: the room, and what the move to it changed",
                is_whole ? "a move that can be undone; the move back is in brackets"
                         : "a move; the move back is in brackets",
                "a move that can never be undone",
                scene_.report.win_is_shortest ? "the shortest win" : "a win"};
    return std::move(map_);
  }

  [[nodiscard]] std::size_t differing(const State& state) const {
    std::size_t count = 0;
    for (const VariableId variable : state.ids())
      count += state[variable] != scene_.world.start[variable] ? 1U : 0U;
    return count;
  }

  void add_edges() {
    std::map<std::size_t, std::pair<ActionId, State>> winning;
    const std::vector<State> along = scene_.states_along(scene_.win);
    for (std::size_t move = 0; move < scene_.win.size(); ++move) {
      if (const auto found = numbers_.find(along[move]); found != numbers_.end())
        winning[found->second] = {scene_.win[move].action, along[move + 1]};
    }
    for (std::size_t from = 0; from < visits_.size(); ++from) {
      scene_.effort.budget().require();
      std::size_t hidden = 0;
      for (const Move& move : index_.moves_from(visits_[from].state)) {
        const auto found = numbers_.find(move.next);
        if (found == numbers_.end()) {
          ++hidden;
          continue;
        }
        Edge edge{from, found->second, Edge::Kind::undoable,
                  box_lines(scene_.world.actions[move.action].label)};
        edge.leads_deeper = edge.to > from && visits_[edge.to].parent == visits_[from].state;
        if (winning.contains(from) && winning[from] == std::pair(move.action, move.next))
          edge.kind = Edge::Kind::win;
        if (map_.nodes[from].kind != Node::Kind::stuck && map_.nodes[edge.to].kind == Node::Kind::stuck)
          edge.kind = Edge::Kind::fatal;
        map_.edges.push_back(std::move(edge));
      }
      if (hidden > 0) map_.nodes[from].lines.push_back(fmt::format("(+ {})", counted(hidden, "other move")));
    }
  }

  void mark_one_way() {
    Links links;
    for (const Edge& edge : map_.edges) links.emplace_back(edge.from, edge.to);
    const std::vector<std::size_t> component = components(map_.nodes.size(), links);
    for (Edge& edge : map_.edges) {
      if (edge.kind == Edge::Kind::undoable && component[edge.from] != component[edge.to])
        edge.kind = Edge::Kind::one_way;
    }
  }

  const Scene& scene_;
  RuleIndex index_;
  std::size_t max_nodes_;
  Map map_;
  std::vector<Visit> visits_;
  std::map<State, std::size_t> numbers_;
};

}  // namespace

Map states_view(const Scene& scene, const MapRequest& request) {
  Excerpt excerpt(scene, request.max_nodes);
  if (request.around) return std::move(excerpt).around(*request.around - 1, request.radius);
  const std::optional<Count>& states = scene.report.counts.states;
  return states && *states <= request.max_nodes ? std::move(excerpt).whole() : std::move(excerpt).outline();
}

}  // namespace clew
