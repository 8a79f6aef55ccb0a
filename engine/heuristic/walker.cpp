#include "engine/heuristic/walker.hpp"

#include <algorithm>

namespace clew {
namespace {

const Values* rooms_allowed(const Circuit& circuit, const Circuit::Rule& rule) {
  const auto bound = std::ranges::find(rule.guard, circuit.room, &Bound::variable);
  return bound == rule.guard.end() ? nullptr : &bound->values;
}

}  // namespace

Walker::Walker(const Circuit& circuit)
    : circuit_(circuit),
      walks_(circuit.room ? circuit.possible[*circuit.room].size() : 1),
      arrivals_(walks_.size()) {
  for (const Circuit::Rule& rule : circuit.rules) {
    if (!rule.is_walk(Nerve::bold)) continue;
    const Values* rooms = rooms_allowed(circuit, rule);
    for (const Value room : rooms != nullptr ? *rooms : values_in(circuit.possible[*circuit.room]))
      walks_[room].push_back(&rule);
  }
}

void Walker::set_out(const State& state, Nerve nerve) {
  nerve_ = nerve;
  for (const Value room : order_) arrivals_[room].is_reached = false;
  order_ = {circuit_.room ? state[*circuit_.room] : 0};
  widened_ = 0;
  arrivals_[origin()] = {true, state};
}

bool Walker::widen() {
  if (widened_ == order_.size()) return false;
  const Value from = order_[widened_++];
  for (const Circuit::Rule* rule : walks_[from]) {
    Arrival& arrival = arrivals_[*rule->walks_to];
    if (arrival.is_reached || !rule->is_walk(nerve_)) continue;
    auto next = take(*rule, arrivals_[from].state);
    if (!next || (*next)[*circuit_.room] != rule->walks_to) continue;
    arrival = {true, std::move(*next), arrivals_[from].moves + 1, from, rule};
    order_.push_back(*rule->walks_to);
  }
  return true;
}

bool Walker::reaches(Value room) {
  while (!arrivals_[room].is_reached && widen()) continue;
  return arrivals_[room].is_reached;
}

std::optional<Value> Walker::nearest_for(const Circuit::Rule& rule) {
  const Values* rooms = rooms_allowed(circuit_, rule);
  if (rooms == nullptr) return origin();
  if (rooms->size() == 1) return reaches(rooms->front()) ? std::optional(rooms->front()) : std::nullopt;
  for (std::size_t i = 0;; ++i) {
    while (i == order_.size()) {
      if (!widen()) return std::nullopt;
    }
    if (std::ranges::binary_search(*rooms, order_[i])) return order_[i];
  }
}

void Walker::append_way(Value room, Trace& trace) const {
  trace.resize(trace.size() + moves_to(room));
  for (auto choice = trace.rbegin(); room != origin(); ++choice) {
    // A walk is its case's first outcome, and so its action's first result.
    *choice = {arrivals_[room].rule->action};
    room = arrivals_[room].from;
  }
}

std::optional<State> Walker::take(const Circuit::Rule& rule, const State& state) const {
  const Task& task = circuit_.task;
  const Outcome& outcome = rule.option->outcomes[rule.outcome];
  if (case_taken(task.actions[rule.action], state) != rule.option || !can_happen(outcome, state) ||
      ending_of(task, state) != nullptr)
    return std::nullopt;
  State next = state_after(task, outcome, state);
  return next == state ? std::nullopt : std::optional(std::move(next));
}

State supposing(const Circuit::Rule& rule, State state) {
  for (const auto& [variable, values] : rule.guard) {
    if (!std::ranges::binary_search(values, state[variable])) state[variable] = values.front();
  }
  return state;
}

Choice choice_between(const Task& task, ActionId action, const State& from, const State& to) {
  std::vector<Move> moves;
  append_moves(task, action, from, moves);
  return {action, static_cast<std::uint32_t>(std::ranges::find(moves, to, &Move::next) - moves.begin())};
}

}  // namespace clew
