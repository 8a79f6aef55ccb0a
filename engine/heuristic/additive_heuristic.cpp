#include "engine/heuristic/additive_heuristic.hpp"

#include <algorithm>
#include <random>

namespace clew {
namespace {

constexpr std::uint32_t kUnreached = UINT32_MAX;
constexpr std::uint32_t kMostCost = 40'000;
// A gate that is this much dearer than the present level waits its turn, which may never come.
constexpr std::uint32_t kFarOff = 400;
// In steps of a quarter of a move, so that chance can break ties.
constexpr std::uint32_t kCostOfAMove = 4;

}  // namespace

// In moves. A route should not lean on luck, nor on what the author calls a detour, such as dying.
std::uint32_t Estimator::reluctance(const Circuit::Rule& rule) const {
  const std::uint32_t luck = !rule.takes_luck() || rule.is_walk(nerve_) ? 0 : rule.outcome == 0 ? 20 : 60;
  return luck + (rule.option->detour.empty() ? 0 : 300);
}

Estimator::Estimator(const Circuit& circuit) : circuit_(circuit), shunning_(circuit.rules.size()) {
  for (const Circuit::Part& part : circuit.parts) is_and_.push_back(part.is_and ? 1 : 0);
  weigh();
}

void Estimator::weigh() {
  fresh_.assign(is_and_.size(), {kUnreached, kUnreached});
  for (Gate gate = 0; gate < is_and_.size(); ++gate) {
    if (is_and_[gate] != 0) fresh_[gate] = {0, static_cast<std::uint32_t>(circuit_.inputs.of(gate).size())};
  }
  std::mt19937_64 random(seed_);
  for (std::size_t i = 0; i < circuit_.rules.size(); ++i) {
    const Circuit::Rule& rule = circuit_.rules[i];
    // It then waits for an input that it does not have.
    if (nerve_ == Nerve::cautious && rule.moves_player && rule.takes_luck()) ++fresh_[rule.gate].link;
    fresh_[rule.gate].cost = kCostOfAMove * (1 + reluctance(rule) + shunning_[i]) +
                             (seed_ == 0 ? 0 : static_cast<std::uint32_t>(random() % (3 * kCostOfAMove)));
  }
}

bool Estimator::shun(std::uint32_t rule, std::uint32_t moves) {
  if (moves <= shunning_[rule]) return false;
  fresh_[circuit_.rules[rule].gate].cost += kCostOfAMove * (moves - std::exchange(shunning_[rule], moves));
  return true;
}

void Estimator::set_mood(Nerve nerve, std::uint64_t seed) {
  if (nerve == nerve_ && seed == seed_) return;
  nerve_ = nerve;
  seed_ = seed;
  weigh();
}

void Estimator::offer(Gate gate, std::uint32_t cost, Gate from) {
  if (cost >= slots_[gate].cost) return;
  slots_[gate] = {cost, from};
  enqueue(gate, cost);
}

void Estimator::enqueue(Gate gate, std::uint32_t cost) {
  entries_.emplace_back(gate, std::exchange(heads_[cost], static_cast<std::uint32_t>(entries_.size())));
  dearest_ = std::max(dearest_, cost);
}

// An AND gate is final as soon as its last input is, so it need not wait its turn.
void Estimator::pass_on(Gate gate, std::uint32_t cost) {
  for (const Gate next : circuit_.outputs.of(gate)) {
    if (is_and_[next] == 0) {
      offer(next, cost, gate);
      continue;
    }
    Slot& slot = slots_[next];
    slot.cost = std::min(slot.cost + cost, kMostCost);
    if (--slot.link == 0) slot.cost > level_ + kFarOff ? enqueue(next, slot.cost) : pass_on(next, slot.cost);
  }
}

bool Estimator::is_reached(Gate gate) const {
  return (is_and_[gate] == 0 || slots_[gate].link == 0) && slots_[gate].cost <= level_;
}

std::optional<Gate> Estimator::support_of(Gate gate) const {
  return slots_[gate].link == kUnreached ? std::nullopt : std::optional(slots_[gate].link);
}

template <class IsDone>
bool Estimator::run_until(const State& state, const IsDone& is_done) {
  slots_ = fresh_;
  heads_.resize(kMostCost + 1);
  std::fill_n(heads_.begin(), std::exchange(dearest_, 0) + 1, 0);
  entries_.resize(1);
  level_ = 0;
  offer(circuit_.always, 0, kUnreached);
  for (const VariableId variable : state.ids())
    offer(circuit_.fact(variable, state[variable]), 0, kUnreached);
  for (; level_ <= dearest_; ++level_) {
    if (heads_[level_] == 0) continue;
    if (is_done()) break;
    while (heads_[level_] != 0) {
      const auto [gate, next] = entries_[heads_[level_]];
      heads_[level_] = next;
      if (slots_[gate].cost == level_) pass_on(gate, level_);
    }
  }
  // With nothing left to wait for, every cost is final.
  if (level_ > dearest_) level_ = kMostCost;
  return is_done();
}

std::optional<Estimator::Estimate> Estimator::to_all(const State& state, std::span<const Gate> goals) {
  const auto is_met = [&](Gate goal) { return is_reached(goal); };
  if (!run_until(state, [&] { return std::ranges::all_of(goals, is_met); })) return std::nullopt;
  return trace_back({goals.begin(), goals.end()});
}

std::optional<Estimator::Estimate> Estimator::to_any(const State& state, std::span<const Gate> goals) {
  const auto is_met = [&](Gate goal) { return is_reached(goal); };
  if (!run_until(state, [&] { return std::ranges::any_of(goals, is_met); })) return std::nullopt;
  return trace_back(
      {std::ranges::min(goals, {}, [&](Gate goal) { return is_met(goal) ? cost_of(goal) : kUnreached; })});
}

Estimator::Estimate Estimator::trace_back(std::vector<Gate> open) {
  constexpr std::uint32_t kMovesInATask = 20;
  Estimate found;
  is_traced_.assign(slots_.size(), false);
  while (!open.empty()) {
    const Gate gate = open.back();
    open.pop_back();
    const Circuit::Part& part = circuit_.parts[gate];
    // Each step of a counter is a task.
    if (part.is_tally) ++found.tasks;
    if (gate < circuit_.facts && !support_of(gate)) found.uses.push_back(circuit_.meaning_of(gate).variable);
    if (is_traced_[gate]) continue;
    is_traced_[gate] = true;
    if (part.is_tally) {
      found.tallies.push_back(gate);
      continue;
    }
    if (part.is_and) {
      for (const Gate input : circuit_.inputs.of(gate)) open.push_back(input);
    } else if (const auto support = support_of(gate)) {
      open.push_back(*support);
    }
    if (part.rule == Circuit::kNoRule) continue;
    const Circuit::Rule& rule = circuit_.rules[part.rule];
    found.rules.push_back(part.rule);
    found.tasks += rule.is_walk(nerve_) ? 0 : 1 + reluctance(rule) / kMovesInATask;
  }
  return found;
}

}  // namespace clew
