#include "checker/explain/dead_ends.hpp"

#include <algorithm>

#include "engine/heuristic/dead_ends.hpp"
#include "engine/transform/lifting.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

constexpr std::size_t kEdgesReadForASubgoal = 100'000'000;
constexpr std::size_t kStatesForAll = 1000;
constexpr std::size_t kStatesForASubgoal = 3000;

std::vector<Loss> ruled_out(const RelaxedTask& relaxed, const State& state) {
  RelaxedExploration exploration(relaxed);
  exploration.explore(DeadEndDetector(relaxed, Requirement::win).settled(state));
  std::vector<Loss> lost;
  for (const std::size_t i : subgoals_wanted(relaxed.task)) {
    const Subgoal& subgoal = relaxed.task.subgoals[i];
    if (!exploration.is_reached(relaxed.subgoals[i].node) && !holds(subgoal.when, state))
      lost.push_back({subgoal.id, subgoal.name});
  }
  return lost;
}

void decide_each(const Planner& planner, Workers& workers, Claims& claims) {
  const Task& task = planner.relaxed().task;
  const std::vector<Loss> evident = ruled_out(planner.relaxed(), task.start);
  const std::vector<std::size_t> wanted = subgoals_wanted(task);
  std::vector<Plan::Kind> kinds;
  for (const std::size_t i : wanted) {
    const bool is_lost = std::ranges::count(evident, task.subgoals[i].id, &Loss::id) > 0;
    kinds.push_back(is_lost ? Plan::Kind::impossible : Plan::Kind::unknown);
  }
  const auto publish = [&] {
    claims.lost.emplace();
    claims.perhaps_lost.clear();
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const Subgoal& subgoal = task.subgoals[wanted[i]];
      if (kinds[i] == Plan::Kind::found) continue;
      (kinds[i] == Plan::Kind::impossible ? *claims.lost : claims.perhaps_lost)
          .push_back({subgoal.id, subgoal.name});
    }
    if (claims.root_causes() > 0) claims.findings.front().lost = claims.lost;
  };
  publish();
  // One route often achieves all that are left.
  std::vector<RelaxedTask::Goal> goals;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (kinds[i] != Plan::Kind::impossible) goals.push_back(planner.relaxed().subgoals[wanted[i]]);
  }
  const State end = replay(task, task.start,
                           Planner(planner).gather(task.start, goals, Luck::allowed, kStatesForAll).trace);
  workers.for_each(wanted.size(), true, [&](std::size_t i, unsigned /*worker*/) {
    const RelaxedTask::Goal& goal = planner.relaxed().subgoals[wanted[i]];
    if (holds(goal.when, end)) kinds[i] = Plan::Kind::found;
    if (kinds[i] != Plan::Kind::unknown) return;
    const PlanGoal aim{{goal.node}, [&](const State& state) { return holds(goal.when, state); }};
    Planner alone = planner;
    kinds[i] =
        alone
            .plan(task.start, aim, Luck::allowed,
                  std::max(kStatesForASubgoal / 4, states_within(planner.relaxed(), kEdgesReadForASubgoal)))
            .kind;
    if (kinds[i] == Plan::Kind::unknown)
      kinds[i] = alone.plan_laden(task.start, aim, kStatesForASubgoal).kind;
  });
  publish();
}

}  // namespace

bool asks_for(const Ending& ending, const Subgoal& subgoal) {
  Condition plain = ending.when;
  std::erase_if(plain, [](const Test& test) { return test.negated || test.same_as; });
  return ending.won && implies(plain, subgoal.when);
}

std::vector<std::size_t> subgoals_wanted(const Task& task) {
  std::vector<std::size_t> wanted;
  for (std::size_t i = 0; i < task.subgoals.size(); ++i) {
    const auto asks = [&](const Ending& ending) { return asks_for(ending, task.subgoals[i]); };
    if (std::ranges::any_of(task.endings, asks)) wanted.push_back(i);
  }
  return wanted;
}

void count_losses(const Problem& problem, const Planner& planner, Claims& claims) {
  const Task& task = planner.relaxed().task;
  if (subgoals_wanted(task).empty()) return;
  for (Finding& finding : claims.findings) {
    const Trace trace =
        problem.unsliced != nullptr ? lift_from_slice(task, problem.world, finding.choices) : finding.choices;
    finding.lost = ruled_out(planner.relaxed(), replay(task, task.start, trace));
  }
  if (claims.win_path) {
    claims.lost.emplace();
  } else {
    decide_each(planner, problem.workers, claims);
  }
}

}  // namespace clew
