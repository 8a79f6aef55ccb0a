#include "engine/heuristic/planner.hpp"

#include <algorithm>

namespace clew {

Walker::Walker(const RelaxedTask& relaxed)
    : relaxed_(relaxed), walks_(relaxed.room_count()), arrivals_(walks_.size()) {
  for (const RelaxedTask::Rule& rule : relaxed.rules) {
    if (!rule.is_walk(Luck::allowed)) continue;
    const Values* rooms = relaxed.rooms_of(rule);
    for (const Value room : rooms != nullptr ? *rooms : values_in(relaxed.possible[*relaxed.room]))
      walks_[room].push_back(&rule);
  }
}

void Walker::set_out(const State& state, Luck luck) {
  luck_ = luck;
  for (const Value room : order_) arrivals_[room].is_reached = false;
  order_ = {relaxed_.room_of(state)};
  widened_ = 0;
  arrivals_[origin()] = {true, state};
}

bool Walker::widen() {
  if (widened_ == order_.size()) return false;
  const Value from = order_[widened_++];
  for (const RelaxedTask::Rule* rule : walks_[from]) {
    Arrival& arrival = arrivals_[*rule->walks_to];
    if (arrival.is_reached || !rule->is_walk(luck_)) continue;
    auto next = state_after({from, rule});
    if (!next || relaxed_.room_of(*next) != rule->walks_to) continue;
    arrival = {true, std::move(*next), moves_to(from) + 1, from, rule->action};
    order_.push_back(*rule->walks_to);
  }
  return true;
}

bool Walker::reaches(Value room) {
  while (!arrivals_[room].is_reached && widen()) continue;
  return arrivals_[room].is_reached;
}

std::optional<Value> Walker::nearest_for(const RelaxedTask::Rule& rule) {
  const Values* rooms = relaxed_.rooms_of(rule);
  if (rooms == nullptr) return origin();
  if (rooms->size() == 1) return reaches(rooms->front()) ? std::optional(rooms->front()) : std::nullopt;
  for (std::size_t i = 0; i < order_.size(); ++i) {
    if (std::ranges::binary_search(*rooms, order_[i])) return order_[i];
    while (i + 1 == order_.size() && widen()) continue;
  }
  return std::nullopt;
}

std::optional<State> Walker::state_after(const Macro& macro) const {
  if (macro.rule == nullptr) return state_in(macro.room);
  return take_rule(relaxed_.task, *macro.rule, state_in(macro.room));
}

Trace Walker::trace_of(const Macro& macro, const State& end) const {
  Trace trace(moves_to(macro.room));
  // A walk is its case's first outcome, and so its action's first result.
  for (Value room = macro.room; room != origin(); room = arrivals_[room].from)
    trace[moves_to(room) - 1] = {arrivals_[room].action};
  if (macro.rule == nullptr) return trace;
  std::vector<Move> moves;
  append_moves(relaxed_.task, macro.rule->action, state_in(macro.room), moves);
  trace.push_back({macro.rule->action,
                   static_cast<std::uint32_t>(std::ranges::find(moves, end, &Move::next) - moves.begin())});
  return trace;
}

std::optional<State> take_rule(const Task& task, const RelaxedTask::Rule& rule, const State& state) {
  if (case_taken(task.actions[rule.action], state) != rule.option || !can_happen(rule.effect(), state) ||
      ending_of(task, state) != nullptr)
    return std::nullopt;
  State next = state_after(task, rule.effect(), state);
  return next == state ? std::nullopt : std::optional(std::move(next));
}

State supposing(const RelaxedTask::Rule& rule, State state) {
  for (const auto& [variable, values] : rule.guard) {
    if (!std::ranges::binary_search(values, state[variable])) state[variable] = values.front();
  }
  return state;
}

}  // namespace clew
