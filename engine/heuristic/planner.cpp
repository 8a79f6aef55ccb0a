#include "engine/heuristic/planner.hpp"

#include <algorithm>
#include <array>
#include <random>
#include <tuple>

#include "worlds/model/building.hpp"

namespace clew {
namespace {

constexpr std::size_t kStatesInFirstTry = 300;
constexpr std::array<std::size_t, 3> kStatesForAPart{100, 400, 2500};
constexpr std::size_t kTriesWithoutLuck = 4;
constexpr std::size_t kStatesWithoutLuck = 700;
constexpr std::size_t kStatesInAQuickFailure = 2;
constexpr std::size_t kThingsInALoad = 4;
constexpr std::size_t kOrdersTried = 3;

}  // namespace

PlanGoal goal_for(const RelaxedTask& relaxed, Requirement requirement) {
  const auto is_met = [&task = relaxed.task, requirement](const State& state) {
    const Ending* ending = ending_of(task, state);
    return ending != nullptr && (ending->won || requirement == Requirement::ending);
  };
  return {{relaxed.ending_for(requirement)}, is_met};
}

std::size_t states_within(const RelaxedTask& relaxed, std::size_t edges) {
  // A search keeps some twenty more for each.
  constexpr std::size_t kMostStates = 200'000;
  return std::min(edges / (relaxed.edge_count() + 1), kMostStates);
}

// A greedy search either does well or is lost for long, so it starts again often.
Plan Planner::plan(const State& from, const PlanGoal& goal, Luck luck, std::size_t most_states) {
  std::size_t states = 0;
  for (std::size_t attempt = 0, allowed = kStatesInFirstTry; states < most_states; ++attempt) {
    if (states >= kStatesWithoutLuck || (attempt > 0 && states <= kStatesInAQuickFailure) ||
        attempt == kTriesWithoutLuck)
      luck = Luck::allowed;
    heuristic_.configure(luck, seed_ + attempt);
    Plan plan = search_once(from, goal, luck, std::min(allowed, most_states - states));
    plan.states = states += plan.states;
    if (plan.kind != Plan::Kind::unknown) return plan;
    allowed += allowed / 2;
  }
  return {.states = states};
}

Plan Planner::plan_laden(const State& from, const PlanGoal& goal, std::size_t most_states) {
  const Task& task = relaxed_.task;
  std::vector<RelaxedTask::Goal> things;
  exploration_.explore(from);
  for (const VariableId thing : task.variables.ids()) {
    const Value carried = carried_value(task, thing);
    if (carried < task.domain(thing).size() && exploration_.is_reached(relaxed_.fact(thing, carried)))
      things.push_back({{{thing, {carried}}}, relaxed_.fact(thing, carried)});
  }
  std::size_t states = 0;
  for (std::mt19937_64 random(seed_); !things.empty() && states < most_states;) {
    std::vector<RelaxedTask::Goal> load;
    for (std::size_t i = 0; i < kThingsInALoad; ++i) load.push_back(things[random() % things.size()]);
    const Plan first = gather(from, load, Luck::allowed, kStatesInFirstTry / 2);
    const Plan rest = plan(replay(task, from, first.trace), goal, Luck::allowed, kStatesInFirstTry / 2);
    states += first.states + rest.states;
    if (rest.kind == Plan::Kind::found) return {Plan::Kind::found, joined(first.trace, rest.trace), states};
  }
  return {.states = states};
}

Plan Planner::gather(State state, std::span<const RelaxedTask::Goal> parts, Luck luck,
                     std::size_t most_states) {
  Condition wanted;
  PlanGoal goal{{}, [&](const State& there) { return holds(wanted, there); }, true};
  // How often each has been put off this time.
  std::vector<std::pair<std::size_t, const RelaxedTask::Goal*>> left;
  for (const RelaxedTask::Goal& part : parts) {
    left.emplace_back(0, &part);
    goal.kept.push_back(part.node);
  }
  Plan whole;
  while (!left.empty()) {
    const auto may_do = [&](Luck how) {
      heuristic_.configure(how, seed_);
      return heuristic_.plan(state, goal.kept).has_value();
    };
    const Luck how = luck == Luck::avoided && may_do(luck) ? luck : Luck::allowed;
    if (whole.states >= most_states || (how == Luck::allowed && !may_do(how))) return whole;
    const auto next = std::ranges::min_element(left, {}, [&](const auto& one) {
      return std::tuple(one.first, setbacks_[one.second->node], heuristic_.cost_of(one.second->node));
    });
    auto& [tries, part] = *next;
    if (tries == kStatesForAPart.size()) return whole;
    extend(wanted, part->when);
    goal.nodes.push_back(part->node);
    const Plan leg = plan(state, goal, how, std::min(kStatesForAPart.at(tries), most_states - whole.states));
    whole.states += leg.states;
    if (leg.kind == Plan::Kind::impossible) return whole;
    if (leg.kind == Plan::Kind::unknown) {
      // It may be easier once another is met.
      ++tries;
      ++setbacks_[part->node];
      wanted.resize(wanted.size() - part->when.size());
      goal.nodes.pop_back();
      continue;
    }
    left.erase(next);
    state = replay(relaxed_.task, std::move(state), leg.trace);
    extend(whole.trace, leg.trace);
  }
  whole.kind = Plan::Kind::found;
  return whole;
}

Plan Planner::finish(const State& from, Requirement requirement, Luck luck, std::size_t most_states) {
  const PlanGoal goal = goal_for(relaxed_, requirement);
  if (goal.is_met(from)) return {Plan::Kind::found};
  if (!exploration_.may_reach(from, goal.nodes)) return {Plan::Kind::impossible};
  std::size_t states = 0;
  const bool has_parts = requirement != Requirement::ending && relaxed_.parts_of_win.size() > 1;
  for (seed_ = 0; has_parts && seed_ < kOrdersTried && states < most_states / 2; ++seed_) {
    Plan plan = gather(from, relaxed_.parts_of_win, luck, most_states / 2 - states);
    plan.states = states += plan.states;
    if (plan.kind != Plan::Kind::found || !goal.is_met(replay(relaxed_.task, from, plan.trace))) continue;
    seed_ = 0;
    return plan;
  }
  seed_ = 0;
  Plan whole = plan(from, goal, luck, most_states - states);
  whole.states += states;
  return whole;
}

}  // namespace clew
