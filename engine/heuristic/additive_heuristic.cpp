#include "engine/heuristic/planner.hpp"

#include <algorithm>
#include <random>

namespace clew {
namespace {

constexpr std::uint32_t kUnreached = UINT32_MAX;
constexpr std::uint32_t kMostCost = 40'000;
// A node that is this much dearer than the present level waits its turn, which may never come.
constexpr std::uint32_t kFarOff = 400;
// In steps of a quarter of a move, so that chance can break ties.
constexpr std::uint32_t kCostOfAMove = 4;

}  // namespace

// In moves. A route should not rest on luck, nor on what the author calls a detour, such as dying.
std::uint32_t AdditiveHeuristic::reluctance(const RelaxedTask::Rule& rule) const {
  const std::uint32_t luck = !rule.takes_luck() || rule.is_walk(luck_) ? 0 : rule.outcome == 0 ? 20 : 60;
  return luck + (rule.option->detour.empty() ? 0 : 300);
}

AdditiveHeuristic::AdditiveHeuristic(const RelaxedTask& relaxed)
    : relaxed_(relaxed), penalties_(relaxed.rules.size()) {
  for (const RelaxedGraph::Node& node : relaxed.nodes) is_and_.push_back(node.is_and ? 1 : 0);
  weigh();
}

void AdditiveHeuristic::weigh() {
  fresh_.assign(is_and_.size(), {kUnreached, kUnreached});
  for (NodeId node = 0; node < is_and_.size(); ++node) {
    if (is_and_[node] != 0) fresh_[node] = {0, static_cast<std::uint32_t>(relaxed_.inputs(node).size())};
  }
  std::mt19937_64 random(seed_);
  for (std::size_t i = 0; i < relaxed_.rules.size(); ++i) {
    const RelaxedTask::Rule& rule = relaxed_.rules[i];
    // It then waits for an input that it does not have.
    if (luck_ == Luck::avoided && rule.moves_player && rule.takes_luck()) ++fresh_[rule.node].link;
    fresh_[rule.node].cost = kCostOfAMove * (1 + reluctance(rule) + penalties_[i]) +
                             (seed_ == 0 ? 0 : static_cast<std::uint32_t>(random() % (3 * kCostOfAMove)));
  }
}

bool AdditiveHeuristic::penalize(std::uint32_t rule, std::uint32_t moves) {
  if (moves <= penalties_[rule]) return false;
  fresh_[relaxed_.rules[rule].node].cost += kCostOfAMove * (moves - std::exchange(penalties_[rule], moves));
  return true;
}

void AdditiveHeuristic::configure(Luck luck, std::uint64_t seed) {
  if (luck == luck_ && seed == seed_) return;
  luck_ = luck;
  seed_ = seed;
  weigh();
}

void AdditiveHeuristic::offer(NodeId node, std::uint32_t cost, NodeId from) {
  if (cost >= slots_[node].cost) return;
  slots_[node] = {cost, from};
  enqueue(node, cost);
}

void AdditiveHeuristic::enqueue(NodeId node, std::uint32_t cost) {
  entries_.emplace_back(node, std::exchange(heads_[cost], static_cast<std::uint32_t>(entries_.size())));
  dearest_ = std::max(dearest_, cost);
}

// An AND node is final as soon as its last input is, so it need not wait its turn.
void AdditiveHeuristic::pass_on(NodeId node, std::uint32_t cost) {
  for (const NodeId next : relaxed_.outputs(node)) {
    if (is_and_[next] == 0) {
      offer(next, cost, node);
      continue;
    }
    Slot& slot = slots_[next];
    slot.cost = std::min(slot.cost + cost, kMostCost);
    if (--slot.link == 0) slot.cost > level_ + kFarOff ? enqueue(next, slot.cost) : pass_on(next, slot.cost);
  }
}

std::optional<NodeId> AdditiveHeuristic::support_of(NodeId node) const {
  return slots_[node].link == kUnreached ? std::nullopt : std::optional(slots_[node].link);
}

std::optional<AdditiveHeuristic::RelaxedPlan> AdditiveHeuristic::plan(const State& state,
                                                                      std::span<const NodeId> goals,
                                                                      bool needs_all) {
  const auto is_met = [&](NodeId goal) {
    return (is_and_[goal] == 0 || slots_[goal].link == 0) && slots_[goal].cost <= level_;
  };
  const auto is_done = [&] {
    return needs_all ? std::ranges::all_of(goals, is_met) : std::ranges::any_of(goals, is_met);
  };
  slots_ = fresh_;
  heads_.resize(kMostCost + 1);
  std::fill_n(heads_.begin(), std::exchange(dearest_, 0) + 1, 0);
  entries_.resize(1);
  offer(relaxed_.always, 0, kUnreached);
  for (const VariableId variable : state.ids())
    offer(relaxed_.fact(variable, state[variable]), 0, kUnreached);
  for (level_ = 0; level_ <= dearest_; ++level_) {
    if (heads_[level_] == 0) continue;
    if (is_done()) break;
    while (heads_[level_] != 0) {
      const auto [node, next] = entries_[heads_[level_]];
      heads_[level_] = next;
      if (slots_[node].cost == level_) pass_on(node, level_);
    }
  }
  // With nothing left to wait for, every cost is final.
  if (level_ > dearest_) level_ = kMostCost;
  if (!is_done()) return std::nullopt;
  if (needs_all) return trace_back({goals.begin(), goals.end()});
  return trace_back(
      {std::ranges::min(goals, {}, [&](NodeId goal) { return is_met(goal) ? cost_of(goal) : kUnreached; })});
}

AdditiveHeuristic::RelaxedPlan AdditiveHeuristic::trace_back(std::vector<NodeId> open) {
  constexpr std::uint32_t kMovesForAThingToDo = 20;
  RelaxedPlan found;
  is_traced_.assign(slots_.size(), false);
  while (!open.empty()) {
    const NodeId id = open.back();
    open.pop_back();
    const RelaxedGraph::Node& node = relaxed_.nodes[id];
    // Each step of a counter is a thing to do.
    if (node.is_addition) ++found.length;
    if (id < relaxed_.facts.size() && !support_of(id)) found.uses.push_back(relaxed_.facts[id].variable);
    if (is_traced_[id]) continue;
    is_traced_[id] = true;
    if (node.is_addition) {
      found.additions.push_back(id);
    } else if (node.is_and) {
      for (const NodeId input : relaxed_.inputs(id)) open.push_back(input);
    } else if (const auto support = support_of(id)) {
      open.push_back(*support);
    }
    if (node.rule == RelaxedGraph::kNoRule) continue;
    const RelaxedTask::Rule& rule = relaxed_.rules[node.rule];
    found.rules.push_back(node.rule);
    found.length += rule.is_walk(luck_) ? 0 : 1 + reluctance(rule) / kMovesForAThingToDo;
  }
  return found;
}

}  // namespace clew
