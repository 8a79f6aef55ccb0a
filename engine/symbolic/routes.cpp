#include "engine/symbolic/routes.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "engine/symbolic/level_index.hpp"
#include "engine/transform/slicing.hpp"

namespace clew::symbolic {
namespace {

// A variable with this few values costs less to follow than to guess at.
constexpr std::size_t kMostValuesKeptExact = 3;

/// Hides what cannot matter to an ending, and what takes many values without ever being asked for one.
Encoding first_abstraction(const Task& task, Encoding encoding) {
  const FlatTask& flat = encoding.flat();
  const IdVector<VariableId, bool> relevant = relevant_variables(flat);
  IdVector<VariableId, bool> fans_out(flat.possible.size());
  std::map<std::pair<VariableId, Value>, std::set<Value>> successors;
  for (const Rule& rule : flat.rules) {
    for (const Write& one : rule.writes) {
      const Values& before = flat.allowed(rule.guard, one.variable);
      std::set<Value>& next = successors[{one.variable, before.back()}];
      next.insert(one.value);
      if (next.size() > kMostValuesKeptExact) fans_out[one.variable] = true;
    }
  }
  for (Level level = 1; level <= encoding.top(); ++level) {
    const VariableId variable = encoding.variable(level);
    if (task.variables[variable].role == Role::floor && flat.start[variable] == 0) encoding.hide(level);
    if (variable == flat.room || (relevant[variable] && !fans_out[variable])) continue;
    encoding.hide(level);
    if (relevant[variable]) encoding.single_out(level, flat.start[variable]);
  }
  return encoding;
}

/// A state of `set` that differs from `state` in few values.
State state_like(TransitionSystem& system, Node set, State state) {
  const Encoding& encoding = system.encoding();
  for (Level level = encoding.top(); level > 0; --level) {
    Value& value = state[encoding.variable(level)];
    if (system.forest().child(set, encoding.code(level, value)) == kEmpty)
      value = encoding.values(level)[system.forest().edges(set).front().code];
    set = system.forest().child(set, encoding.code(level, value));
  }
  return state;
}

/// Keeps of each layer the states that lead to the next. The last must be narrowed already.
void narrow_backward(TransitionSystem& system, std::vector<Node>& layers) {
  for (std::size_t depth = layers.size() - 1; depth-- > 0;)
    layers[depth] = system.previous(layers[depth + 1], layers[depth]);
}

class RouteFinder {
 public:
  RouteFinder(TransitionSystem& system, const RuleIndex& index) : system_(system), index_(index) {}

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
    for (const Edge& edge : forest_.edges(goal))
      rings[0][edge.code] = system_.reaching(edge.child, forest_.child(within, edge.code));
    while (!system_.contains(part(rings.back(), code_at(level)), route_.end)) {
      Ring wider = rings.back();
      for (const auto& [code, inner] : rings.back()) {
        for (const Arc& arc : system_.arcs_into(level, code)) {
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
    const auto sources = [&](const Arc& one) {
      return system_.backward<false>(one.rest, part(ring, one.to), below);
    };
    const std::vector<Arc>& arcs = system_.arcs_from(level, code_at(level));
    Node ready = kEmpty;
    for (const Arc& one : arcs) ready = forest_.unite(ready, sources(one));
    approach(ready, below);
    const auto arc = std::ranges::find_if(
        arcs, [&](const Arc& one) { return system_.contains(sources(one), route_.end); });
    if (arc == arcs.end()) throw std::logic_error("a trace breaks off");
    const std::vector<Move> moves = index_.moves_from(route_.end);
    route_.take(moves,
                std::ranges::find(moves, Move{arc->rule->action, state_after(*arc->rule, route_.end)}));
    answers_.clear();
  }

  TransitionSystem& system_;
  Forest& forest_ = system_.forest();
  const RuleIndex& index_;
  Route route_{{}, system_.encoding().flat().start, false};
  std::unordered_map<Node, bool> answers_;
};

}  // namespace

ShortestRoutes::ShortestRoutes(const Task& task, TransitionSystem& system, Node reachable,
                               const RuleIndex& index)
    : system_(system),
      reachable_(reachable),
      index_(index),
      abstraction_(first_abstraction(task, system.encoding())),
      has_floors_(std::ranges::count(task.variables, Role::floor, &Variable::role) > 0) {}

Route ShortestRoutes::to(Node target, Pick pick) {
  Corridor corridor = corridor_to(target);
  while (abstract_ && !make_real(corridor, target)) corridor = corridor_to(target);
  if (pick == Pick::least_values) corridor.back() = system_.only(least_state(system_, corridor.back()));
  narrow_backward(system_, corridor);
  Route route{.end = abstraction_.flat().start};
  for (const Node next : std::span(corridor).subspan(1)) {
    const std::vector<Move> moves = index_.moves_from(route.end);
    const auto leads_on = [&](const Move& move) { return system_.contains(next, move.next); };
    route.take(moves, std::ranges::find_if(moves, leads_on));
  }
  return route;
}

ShortestRoutes::Corridor ShortestRoutes::corridor_to(Node target) {
  if (!abstract_ && !abstraction_.is_exact()) {
    abstract_.emplace(abstraction_, std::vector<Values>(), system_.forest().effort());
    // An abstract floor offers a copy of a thing that has never left its place.
    plausible_ = has_floors_ ? abstract_->translate(system_, reachable_) : kEmpty;
  }
  TransitionSystem& system = abstract_ ? *abstract_ : system_;
  const Node goal = abstract_ ? system.translate(system_, target) : target;
  if (within_.empty()) within_.push_back(system.only(abstraction_.flat().start));
  Corridor corridor;
  for (std::size_t depth = 0;; ++depth) {
    if (depth == within_.size()) {
      const Node onward = system.spread(within_.back());
      within_.push_back(abstract_ && plausible_ != kEmpty ? system.forest().intersect(onward, plausible_)
                                                          : onward);
    }
    if (depth > 0 && within_[depth] == within_[depth - 1])
      throw std::logic_error("a reachable state has no trace");
    const Node found = system.forest().intersect(within_[depth], goal);
    corridor.push_back(found == kEmpty ? within_[depth] : found);
    if (found != kEmpty) break;
  }
  if (abstract_) narrow_backward(system, corridor);
  return corridor;
}

bool ShortestRoutes::make_real(Corridor& corridor, Node target) {
  corridor.front() = system_.only(abstraction_.flat().start);
  for (std::size_t depth = 1; depth <= corridor.size(); ++depth) {
    const bool is_past_end = depth == corridor.size();
    const Node before = corridor[depth - 1];
    const Node wanted = is_past_end ? target : system_.translate(*abstract_, corridor[depth]);
    const Node real = system_.forest().intersect(is_past_end ? before : system_.spread(before), wanted);
    if (real == kEmpty) {
      refine(before, wanted, !is_past_end);
      return false;
    }
    corridor[is_past_end ? depth - 1 : depth] = real;
  }
  return true;
}

// A state of `reached` looks, in the abstraction, like one that is in `wanted` or leads there.
void ShortestRoutes::refine(Node reached, Node wanted, bool wanted_next) {
  const State real = state_like(system_, reached, abstraction_.flat().start);
  const Node lookalikes = system_.translate(*abstract_, abstract_->only(real));
  const Node better =
      wanted_next ? system_.previous(wanted, lookalikes) : system_.forest().intersect(wanted, lookalikes);
  if (better == kEmpty) throw std::logic_error("an abstract trace has no real move");
  const State other = state_like(system_, better, real);
  if (other == real) throw std::logic_error("a real move was missed");
  for (Level level = 1; level <= abstraction_.top(); ++level) {
    const VariableId variable = abstraction_.variable(level);
    if (other[variable] == real[variable]) continue;
    abstraction_.single_out(level, real[variable]);
    abstraction_.single_out(level, other[variable]);
  }
  abstract_.reset();
  within_.clear();
}

Route any_route(TransitionSystem& system, const RuleIndex& index, Node target, Node reachable) {
  return RouteFinder(system, index).arrive(target, reachable);
}

}  // namespace clew::symbolic
