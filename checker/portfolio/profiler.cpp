#include "checker/portfolio/profiler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "checker/checker.hpp"
#include "engine/explicit/explicit_search.hpp"
#include "engine/symbolic/symbolic_engine.hpp"
#include "engine/transform/reduction.hpp"
#include "support/grace.hpp"
#include "support/machine.hpp"

namespace clew {
namespace {

constexpr double kLeastTrialSeconds = 0.5;
constexpr double kMostTrialSeconds = 3;
constexpr double kLeastSecondsAfterAStop = 0.25;

/// Shares out the time that the run has left among the searches that are made for its profile.
class Allowance {
 public:
  Allowance(const Limits& run, const std::optional<std::string>& stopped_by) : clock_(run) {
    // A run that Ctrl-C ended still gets its profile.
    const bool is_interrupted = run.interrupts != nullptr && run.interrupts->load() > 0;
    if (!is_interrupted) interrupts_ = run.interrupts;
    if (run.seconds) {
      end_ = !stopped_by
                 ? *run.seconds
                 : std::max(*with_grace_spent(run).seconds, clock_.seconds() + kLeastSecondsAfterAStop);
    }
    if (is_interrupted)
      end_ = std::min(end_, clock_.seconds() + grace_after(clock_.seconds(), Stop::interrupt));
  }

  [[nodiscard]] bool is_spent() const {
    return left() <= 0 || (interrupts_ != nullptr && interrupts_->load() > 0);
  }
  /// For each of `searches`, which leave some time to the next ones.
  [[nodiscard]] Limits limits(double most_seconds, int searches = 1) const {
    return {.seconds = std::min(most_seconds, left() / (searches + 1)),
            .bytes = clock_.limits().bytes,
            .interrupts = interrupts_,
            .allows_grace = false};
  }

 private:
  [[nodiscard]] double left() const { return std::max(end_ - clock_.seconds(), 0.0); }

  Budget clock_;
  const std::atomic<int>* interrupts_ = nullptr;
  double end_ = std::numeric_limits<double>::infinity();
};

/// The census in the author's words: actions by use, and variables by their share of the blow-up.
Profile::Detail name_census(const World& world, const Census& census, Extent seen) {
  Profile::Detail detail{.seen = seen, .search = census.cost, .actions_are_sampled = census.tally.is_sampled};
  const auto room = world.room_variable();
  for (const ActionId id : world.actions.ids()) {
    const ActionTally::Entry& entry = census.tally.actions[id];
    if (entry.edges == 0) continue;
    const Action& action = world.actions[id];
    const bool in_one_room =
        !action.offered.empty() && action.offered[0].variable == room && action.offered[0].values.size() == 1;
    detail.actions.push_back({action.label,
                              in_one_room ? world.domain(*room)[action.offered[0].values[0]].id : "",
                              world.locate(action.source), entry.edges, entry.new_states});
  }
  std::ranges::stable_sort(detail.actions, std::greater(), &Profile::Action::new_states);

  for (const VariableId id : world.variables.ids()) {
    const Variable& variable = world.variables[id];
    const double multiplier = census.multipliers[id];
    if (const std::size_t values = census.values[id].count(); values > 1) {
      detail.variables.push_back({variable.id, id == room ? Location{} : world.locate(variable.source),
                                  values, multiplier,
                                  std::log(multiplier) / std::log(static_cast<double>(seen.states))});
    }
  }
  std::ranges::stable_sort(detail.variables, std::greater(), &Profile::Variable::multiplier);
  return detail;
}

// Each pass may be counted twice, and a count that takes long says little.
constexpr double kSecondsForACount = kLeastTrialSeconds / 2;

/// By whichever engine can in time.
std::optional<Count> count_states(const Task& task, const Allowance& allowance, Workers& workers) {
  std::optional<Count> states;
  for (const bool symbolic : {true, false}) {
    if (states || allowance.is_spent()) break;
    Budget budget(allowance.limits(kSecondsForACount));
    Effort effort(budget);
    budget.attempt([&] {
      states = (symbolic ? solve_symbolically(task, {}, effort) : solve_explicitly(task, {}, workers, budget))
                   ->counts()
                   .states;
    });
  }
  return states;
}

std::vector<Profile::Reduced> weigh_reductions(const World& world, const Allowance& allowance,
                                               Workers& workers) {
  std::vector<Profile::Reduced> rows;
  for (const Passes& passes : {Passes{true, false, false}, Passes{true, true, false}, Passes{}}) {
    if (allowance.is_spent()) break;
    Budget budget(allowance.limits(kSecondsForACount));
    Effort effort(budget);
    budget.attempt([&] {
      const Reduction reduction = reduce(world, passes, effort);
      if (reduction.notes.size() <= rows.size()) return;
      const Reduction::Note& note = reduction.notes.back();
      rows.push_back({note.pass, note.effect, count_states(reduction.as_task(world), allowance, workers)});
    });
  }
  return rows;
}

}  // namespace

void stop_clock(Profile& profile, const Budget& clock, const Workers& workers) {
  profile.seconds = clock.seconds();
  profile.threads = workers.count();
  profile.peak_bytes = peak_resident_bytes();
}

void add_detail(EngineRun& run) {
  const Problem& problem = run.problem;
  Profile& profile = run.claims.profile;
  Workers::Log log = problem.workers.take_log();
  run.release();
  const Allowance allowance(problem.request.limits, run.claims.stopped_by);

  std::optional<Census> census = run.census;
  Extent seen = profile.seen;
  bool is_complete = run.claims.counts.states.has_value();
  if (!census) {
    Budget budget(allowance.limits(2 * kLeastTrialSeconds));
    const auto trial = solve_explicitly(problem.world, {.tally_actions = true}, problem.workers, budget);
    census = trial->cost(true).census;
    seen = trial->extent();
    is_complete = trial->is_complete();
  }
  Profile::Detail& detail = profile.detail.emplace(name_census(problem.world, *census, seen));
  detail.is_of_a_trial = !run.census;
  for (std::vector<Interval>& intervals : log.workers) {
    double work = detail.threads.empty() ? profile.seconds - log.shared_seconds : 0;
    for (const Interval& interval : intervals) work += interval.end - interval.begin;
    detail.threads.push_back({work, std::move(intervals)});
  }
  const Limits limits = allowance.limits(
      std::clamp(profile.seconds / 2, kLeastTrialSeconds, kMostTrialSeconds), kMostVerbsSearched);
  detail.advice = advise(problem.world, *census, seen, is_complete, limits, problem.workers);
  if (problem.request.reduce) detail.reductions = weigh_reductions(problem.world, allowance, problem.workers);
}

std::vector<Profile::Scaling> measure_scaling(Request request, unsigned most_threads, Report& first) {
  request.profile = false;
  request.fixes = Fixes::never;
  Budget whole(request.limits);
  request.limits.began.reset();
  request.limits.allows_grace = false;
  std::vector<unsigned> counts{1};
  while (counts.back() < most_threads)
    counts.push_back(std::min(counts.back() < 4 ? counts.back() + 1 : 2 * counts.back(), most_threads));
  std::vector<Profile::Scaling> runs;
  while (runs.size() < counts.size() && !whole.exhausted()) {
    if (const std::optional<double> limit = whole.limits().seconds)
      request.limits.seconds = (*limit - whole.seconds()) / static_cast<double>(counts.size() - runs.size());
    Workers workers(counts[runs.size()]);
    const Report report = check_world(request, workers);
    if (report.stopped_by == "interrupt" || !report.engine) {
      if (!first.stopped_by) first.stopped_by = report.stopped_by;
      return runs;
    }
    runs.push_back({counts[runs.size()], report.profile.seconds, report.profile.seen.edges});
  }
  if (runs.size() < counts.size() && !first.stopped_by) first.stopped_by = name_of(whole.reason());
  return runs;
}

}  // namespace clew
