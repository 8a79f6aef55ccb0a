#include "engine/symbolic/shortest_routes.hpp"

#include <set>
#include <stdexcept>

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
    if (system.forest().child(set, encoding.code(level, value)) == kEmpty) {
      value = encoding.values(level)[system.forest().edges(set).front().code];
    }
    set = system.forest().child(set, encoding.code(level, value));
  }
  return state;
}

/// Keeps of each layer the states that lead to the next. The last must be narrowed already.
void narrow_backward(TransitionSystem& system, std::vector<Node>& layers) {
  for (std::size_t depth = layers.size() - 1; depth-- > 0;) {
    layers[depth] = system.previous(layers[depth + 1], layers[depth]);
  }
}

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
  return walk(corridor);
}

ShortestRoutes::Corridor ShortestRoutes::corridor_to(Node target) {
  if (!abstract_ && !abstraction_.is_exact()) {
    abstract_ =
        std::make_unique<TransitionSystem>(abstraction_, std::vector<Values>(), system_.forest().effort());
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

Route ShortestRoutes::walk(const Corridor& corridor) {
  Route route{.end = abstraction_.flat().start};
  for (std::size_t depth = 1; depth < corridor.size(); ++depth) {
    const std::vector<Move> moves = index_.moves_from(route.end);
    const auto leads_on = [&](const Move& move) { return system_.contains(corridor[depth], move.next); };
    route.take(moves, std::ranges::find_if(moves, leads_on));
  }
  return route;
}

}  // namespace clew::symbolic
