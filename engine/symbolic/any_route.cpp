#include "engine/symbolic/shortest_routes.hpp"

#include <map>
#include <stdexcept>
#include <unordered_map>

namespace clew::symbolic {
namespace {

class RouteFinder {
 public:
  RouteFinder(TransitionSystem& system, const RuleIndex& index)
      : system_(system),
        forest_(system.forest()),
        index_(index),
        route_{{}, system.encoding().flat().start, false} {}

  Route arrive(Node target, Node reachable) && {
    approach(target, reachable);
    return std::move(route_);
  }

 private:
  /// By code: the states from which some number of this level's moves, and any lower ones, reach the goal.
  using Ring = std::map<Code, Node>;

  [[nodiscard]] Code code_at(Level level) const {
    return system_.encoding().code(level, route_.end[system_.encoding().variable(level)]);
  }
  static Node part(const Ring& ring, Code code) {
    const auto found = ring.find(code);
    return found == ring.end() ? kEmpty : found->second;
  }

  /// Whether the route's end is in `set`. Going down a level asks much the same again, so answers are kept.
  bool is_in(Node set) {
    if (set <= kLeaf) return set == kLeaf;
    if (const auto known = answers_.find(set); known != answers_.end()) return known->second;
    const bool answer = is_in(forest_.child(set, code_at(forest_.level(set))));
    return answers_[set] = answer;
  }

  /// Moves into `goal`, by moves of its level and below.
  void approach(Node goal, Node within) {
    forest_.effort().spend(1);
    while (!is_in(goal)) {
      const Level level = forest_.level(goal);
      const Node below = forest_.child(within, code_at(level));
      if (!is_in(system_.reaching(forest_.child(goal, code_at(level)), below))) {
        std::vector<Ring> rings = rings_around(goal, within);
        for (rings.pop_back(); !rings.empty(); rings.pop_back()) step_into(rings.back(), within);
      }
      goal = forest_.child(goal, code_at(level));
      within = forest_.child(within, code_at(level));
    }
  }

  /// From the goal outward, up to the first that holds the route's end.
  std::vector<Ring> rings_around(Node goal, Node within) {
    const Level level = forest_.level(goal);
    std::vector<Ring> rings(1);
    for (const Edge& edge : forest_.edges(goal)) {
      rings[0][edge.code] = system_.reaching(edge.child, forest_.child(within, edge.code));
    }
    while (!system_.contains(part(rings.back(), code_at(level)), route_.end)) {
      Ring wider = rings.back();
      for (const auto& [code, inner] : rings.back()) {
        for (const TransitionSystem::Arc& arc : system_.arcs_into(level, code)) {
          const Node more = system_.backward<true>(arc.rest, inner, forest_.child(within, arc.from));
          if (more != kEmpty) wider[arc.from] = forest_.unite(wider[arc.from], more);
        }
      }
      if (wider == rings.back()) throw std::logic_error("a reachable state has no trace");
      rings.push_back(std::move(wider));
    }
    return rings;
  }

  void step_into(const Ring& ring, Node within) {
    const Level level = forest_.level(within);
    const Node below = forest_.child(within, code_at(level));
    const auto sources = [&](const TransitionSystem::Arc& arc) {
      return system_.backward<false>(arc.rest, part(ring, arc.to), below);
    };
    const std::vector<TransitionSystem::Arc>& arcs = system_.arcs_from(level, code_at(level));
    Node ready = kEmpty;
    for (const TransitionSystem::Arc& arc : arcs) ready = forest_.unite(ready, sources(arc));
    approach(ready, below);
    for (const TransitionSystem::Arc& arc : arcs) {
      if (system_.contains(sources(arc), route_.end)) return play(*arc.rule);
    }
    throw std::logic_error("a trace breaks off");
  }

  void play(const Rule& rule) {
    const std::vector<Move> moves = index_.moves_from(route_.end);
    route_.take(moves, std::ranges::find(moves, Move{rule.action, state_after(rule, route_.end)}));
    answers_.clear();
  }

  TransitionSystem& system_;
  Forest& forest_;
  const RuleIndex& index_;
  Route route_;
  std::unordered_map<Node, bool> answers_;
};

}  // namespace

Route any_route(TransitionSystem& system, const RuleIndex& index, Node target, Node reachable) {
  return RouteFinder(system, index).arrive(target, reachable);
}

}  // namespace clew::symbolic
