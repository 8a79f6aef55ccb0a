#include "engine/heuristic/planner.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <tuple>

#include "worlds/model/building.hpp"

namespace clew {
namespace {

constexpr std::size_t kStatesInFirstTry = 300;
constexpr std::array<std::size_t, 3> kStatesForAGoal{100, 400, 2500};
constexpr std::size_t kCautiousTries = 4;
constexpr std::size_t kCautiousStates = 700;
constexpr std::size_t kStatesInAQuickFailure = 2;
constexpr std::size_t kThingsInALoad = 4;
constexpr std::size_t kOrdersTried = 3;

}  // namespace

Aim aim_for(const Circuit& circuit, Requirement requirement) {
  const auto is_met = [&task = circuit.task, requirement](const State& state) {
    const Ending* ending = ending_of(task, state);
    return ending != nullptr && (ending->won || requirement == Requirement::ending);
  };
  return {{requirement == Requirement::ending ? circuit.any_ending : circuit.win}, is_met};
}

std::size_t states_within(const Circuit& circuit, std::size_t wires) {
  // A search keeps some twenty more for each.
  constexpr std::size_t kMostStates = 200'000;
  return std::min(wires / (circuit.inputs.gates.size() + 1), kMostStates);
}

// A greedy search either does well or is lost for long, so it starts again often.
Plan Planner::plan(const State& from, const Aim& aim, Nerve nerve, std::size_t most_states) {
  std::size_t states = 0;
  for (std::size_t attempt = 0, allowed = kStatesInFirstTry; states < most_states; ++attempt) {
    if (states >= kCautiousStates || (attempt > 0 && states <= kStatesInAQuickFailure) ||
        attempt == kCautiousTries)
      nerve = Nerve::bold;
    kit_.estimator.set_mood(nerve, seed_ + attempt);
    Plan plan = search_by_errands(kit_, from, aim, nerve, std::min(allowed, most_states - states), budget_);
    plan.states = states += plan.states;
    if (plan.kind != Plan::Kind::unknown) return plan;
    allowed += allowed / 2;
  }
  return {.states = states};
}

Plan Planner::plan_laden(const State& from, const Aim& aim, std::size_t most_states) {
  const Task& task = kit_.circuit.task;
  std::vector<Circuit::Goal> things;
  kit_.horizon.look_from(from);
  for (const VariableId thing : task.variables.ids()) {
    const Value carried = carried_value(task, thing);
    if (carried < task.domain(thing).size() && kit_.horizon.is_on(kit_.circuit.fact(thing, carried)))
      things.push_back({{{thing, {carried}}}, kit_.circuit.fact(thing, carried)});
  }
  std::size_t states = 0;
  for (std::mt19937_64 random(seed_); !things.empty() && states < most_states;) {
    std::vector<Circuit::Goal> load;
    for (std::size_t i = 0; i < kThingsInALoad; ++i) load.push_back(things[random() % things.size()]);
    Plan whole = gather(from, load, Nerve::bold, kStatesInFirstTry / 2);
    const Plan rest = plan(replay(task, from, whole.trace), aim, Nerve::bold, kStatesInFirstTry / 2);
    states += whole.states + rest.states;
    extend(whole.trace, rest.trace);
    if (rest.kind == Plan::Kind::found) return {Plan::Kind::found, std::move(whole.trace), states};
  }
  return {.states = states};
}

Plan Planner::gather(State state, std::span<const Circuit::Goal> goals, Nerve nerve,
                     std::size_t most_states) {
  Condition wanted;
  Aim aim{{}, [&](const State& there) { return holds(wanted, there); }, true};
  // How often each has been put off this time.
  std::vector<std::pair<std::size_t, const Circuit::Goal*>> left;
  for (const Circuit::Goal& goal : goals) {
    left.emplace_back(0, &goal);
    aim.kept.push_back(goal.gate);
  }
  Plan whole;
  while (!left.empty()) {
    const auto may_do = [&](Nerve how) {
      kit_.estimator.set_mood(how, seed_);
      return kit_.estimator.to_all(state, aim.kept).has_value();
    };
    const Nerve how = nerve == Nerve::cautious && may_do(nerve) ? nerve : Nerve::bold;
    if (whole.states >= most_states || (how == Nerve::bold && !may_do(how))) return whole;
    const auto next = std::ranges::min_element(left, {}, [&](const auto& one) {
      return std::tuple(one.first, setbacks_[one.second->gate], kit_.estimator.cost_of(one.second->gate));
    });
    auto& [tries, goal] = *next;
    if (tries == kStatesForAGoal.size()) return whole;
    extend(wanted, goal->when);
    aim.gates.push_back(goal->gate);
    const Plan part = plan(state, aim, how, std::min(kStatesForAGoal.at(tries), most_states - whole.states));
    whole.states += part.states;
    if (part.kind == Plan::Kind::impossible) return whole;
    if (part.kind == Plan::Kind::unknown) {
      // It may be easier once another is met.
      ++tries;
      ++setbacks_[goal->gate];
      wanted.resize(wanted.size() - goal->when.size());
      aim.gates.pop_back();
      continue;
    }
    left.erase(next);
    state = replay(kit_.circuit.task, std::move(state), part.trace);
    extend(whole.trace, part.trace);
  }
  whole.kind = Plan::Kind::found;
  return whole;
}

Plan Planner::finish(const State& from, Requirement requirement, Nerve nerve, std::size_t most_states) {
  const Aim aim = aim_for(kit_.circuit, requirement);
  if (aim.is_met(from)) return {Plan::Kind::found};
  if (!kit_.horizon.may_reach(from, aim.gates.front())) return {Plan::Kind::impossible};
  std::size_t states = 0;
  const bool has_parts = requirement != Requirement::ending && kit_.circuit.parts_of_win.size() > 1;
  for (seed_ = 0; has_parts && seed_ < kOrdersTried && states < most_states / 2; ++seed_) {
    Plan plan = gather(from, kit_.circuit.parts_of_win, nerve, most_states / 2 - states);
    plan.states = states += plan.states;
    if (plan.kind != Plan::Kind::found || !aim.is_met(replay(kit_.circuit.task, from, plan.trace))) continue;
    seed_ = 0;
    return plan;
  }
  seed_ = 0;
  Plan whole = plan(from, aim, nerve, most_states - states);
  whole.states += states;
  return whole;
}

}  // namespace clew
