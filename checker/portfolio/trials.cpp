#include "checker/portfolio/trials.hpp"

#include <algorithm>

#include "engine/symbolic/symbolic_engine.hpp"
#include "engine/transform/lifting.hpp"
#include "engine/transform/slicing.hpp"

namespace clew {
namespace {

constexpr double kStepsForAnInterpretedEdge = 4;
constexpr double kStepsForAnInterpretedVariable = 0.1;
constexpr std::uint64_t kQuickWinSteps = 400'000;
constexpr std::uint64_t kQuickCountSteps = 4'000'000;
constexpr std::uint64_t kStepsToSizeAWorld = 400'000;
constexpr Passes kKeepingLengths{.merge = false};

/// Ends `work` once it has spent `steps`. Returns how many states it had shown there to be.
double work_for(std::uint64_t steps, Budget& budget, const std::function<void(Effort&)>& work) {
  Effort effort(budget, [steps](const Effort& spent) { return spent.work() < steps; });
  try {
    work(effort);
  } catch (const Outpaced&) {
    // What it had found by then still counts.
  }
  return effort.states_known();
}

}  // namespace

Forecast::Forecast(const Task& task)
    : edge_steps_(has_conditional_steps(task)
                      ? kStepsForAnInterpretedEdge +
                            kStepsForAnInterpretedVariable * static_cast<double>(task.variables.size())
                      : kStepsForAnEdge) {}

void Forecast::update(const Extent& extent) {
  const auto states = static_cast<double>(extent.states);
  const double so_far = kStepsForAState * states + edge_steps_ * static_cast<double>(extent.edges);
  steps_ = std::max(steps_, so_far * states / std::exchange(states_before_, states));
}

std::unique_ptr<StateSpace> solve_on_account(const Task& task, Until until, Workers& workers, Effort& effort,
                                             const Resources& resources) {
  Forecast forecast(task);
  ExplicitSearch search(task, {until, false, least_states}, resources, workers, effort.budget());
  for (; !search.is_over(); search.advance()) {
    if (search.is_stepping_down()) continue;
    const auto charged = static_cast<std::uint64_t>(forecast.steps());
    forecast.update(search.extent());
    effort.spend(static_cast<std::uint64_t>(forecast.steps()) - charged);
  }
  return search.finish();
}

bool is_quick_to_count(const Problem& problem) {
  Budget budget(problem.request.limits);
  bool is_complete = false;
  try {
    work_for(kQuickCountSteps, budget, [&](Effort& effort) {
      is_complete = solve_on_account(problem.world, Until::exhausted, problem.workers, effort)->is_complete();
    });
  } catch (const OutOfBudget&) {
    return false;
  }
  return is_complete;
}

std::optional<Trace> quick_win(const Task& task, Workers& workers, Budget& budget) {
  std::optional<Trace> win;
  work_for(kQuickWinSteps, budget, [&](Effort& effort) {
    const Reduction reduction = reduce(task, kKeepingLengths, effort);
    if (reduction.notes.empty()) return;
    const Task reduced = reduction.as_task(task);
    if (const auto path = solve_on_account(reduced, Until::first_win, workers, effort)->shortest_win())
      win = lift(task, reduction, task.start, path->trace).trace;
  });
  return win;
}

double least_states(const Task& task, const Budget& budget) {
  Limits limits = budget.limits();
  limits.on_progress = {};
  limits.allows_grace = false;
  Budget apart(std::move(limits));
  std::optional<Count> states;
  const double known = work_for(kStepsToSizeAWorld, apart, [&](Effort& effort) {
    apart.attempt(
        [&] { states = solve_symbolically(task, {.counts_edges = false}, effort)->counts().states; });
  });
  return std::max(known, static_cast<double>(states.value_or(0).at_most()));
}

}  // namespace clew
