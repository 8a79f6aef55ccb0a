#include "engine/analysis/relaxed_graph.hpp"

#include <algorithm>

namespace clew {

Horizon::Horizon(const Circuit& circuit) : circuit_(circuit), queue_(circuit.parts.size() + 1) {
  for (Gate gate = 0; gate < circuit.parts.size(); ++gate)
    needed_.push_back(circuit.parts[gate].is_and ? static_cast<std::int32_t>(circuit.inputs.of(gate).size())
                                                 : 1);
}

void Horizon::reset() {
  waiting_ = needed_;
  done_ = queued_ = 0;
  start(circuit_.always);
}

void Horizon::start(Gate gate) {
  waiting_[gate] = 0;
  queue_[queued_++] = gate;
}

bool Horizon::run_until(Gate gate) {
  while (done_ < queued_ && (gate == waiting_.size() || !is_on(gate))) {
    std::size_t queued = queued_;
    for (const Gate next : circuit_.outputs.of(queue_[done_++])) {
      queue_[queued] = next;
      queued += --waiting_[next] == 0 ? 1U : 0U;
    }
    queued_ = queued;
  }
  return gate < waiting_.size() && is_on(gate);
}

void Horizon::start_from(const State& state) {
  reset();
  for (const VariableId variable : state.ids()) start(circuit_.fact(variable, state[variable]));
}

bool Horizon::may_reach(const State& state, std::span<const Gate> gates) {
  start_from(state);
  return std::ranges::all_of(gates, [&](Gate gate) { return run_until(gate); });
}

bool Horizon::may_still_reach(const State& before, const State& after, std::span<const Gate> gates) {
  start_from(after);
  for (const VariableId variable : before.ids()) {
    if (!run_until(circuit_.fact(variable, before[variable])))
      return std::ranges::all_of(gates, [&](Gate gate) { return is_on(gate); });
  }
  return true;
}

bool Horizon::may_reach(const ValueSets& sets, Gate gate) {
  reset();
  for (const VariableId variable : sets.ids()) {
    for (const Value value : values_in(sets[variable])) start(circuit_.fact(variable, value));
  }
  return run_until(gate);
}

void Horizon::look_from(const State& state) { (void)may_reach(state, static_cast<Gate>(needed_.size())); }

ValueSets Horizon::values() const {
  ValueSets sets = circuit_.possible;
  for (const VariableId variable : sets.ids()) {
    for (Value value = 0; value < sets[variable].size(); ++value)
      sets[variable][value] = is_on(circuit_.fact(variable, value));
  }
  return sets;
}

}  // namespace clew
