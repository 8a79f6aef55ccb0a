#include "checker/profiler.hpp"

#include <algorithm>
#include <cmath>

#include "checker/advice.hpp"
#include "checker/checker.hpp"
#include "engine/explicit_engine.hpp"
#include "engine/reductions/reduction.hpp"
#include "engine/symbolic/symbolic_engine.hpp"

namespace clew {
namespace {

constexpr double kLeastTrialSeconds = 0.5;
constexpr double kMostTrialSeconds = 3;

/// The census in the author's words: actions by use, and variables by their share of the blow-up.

Profile::Detail name_census(const Model& model, const Census& census, Extent seen) {
  Profile::Detail detail{.seen = seen, .search = census.cost, .actions_are_sampled = census.tally.is_sampled};
  const auto room = model.room_variable();
  for (const ActionId id : model.actions.ids()) {
    const ActionTally::Entry& entry = census.tally.actions[id];
    if (entry.edges == 0) continue;
    const Action& action = model.actions[id];
    const bool in_one_room =
        !action.offered.empty() && action.offered[0].variable == room && action.offered[0].values.size() == 1;
    detail.actions.push_back({action.label,
                              in_one_room ? model.domain(*room)[action.offered[0].values[0]].id : "",
                              model.locate(action.source), entry.edges, entry.new_states});
  }
  std::ranges::stable_sort(detail.actions, std::greater(), &Profile::Action::new_states);

  for (const VariableId id : model.variables.ids()) {
    const Variable& variable = model.variables[id];
    const double multiplier = census.multipliers[id];
    if (const std::size_t values = census.values[id].count(); values > 1) {
      detail.variables.push_back({variable.id, id == room ? Location{} : model.locate(variable.source),
                                  values, multiplier,
                                  std::log(multiplier) / std::log(static_cast<double>(seen.states))});
    }
  }
  std::ranges::stable_sort(detail.variables, std::greater(), &Profile::Variable::multiplier);
  return detail;
}

/// By whichever engine can within `limits`.
std::optional<Count> count_states(const Model& model, const Limits& limits, Workers& workers) {
  std::optional<Count> states;
  for (const bool symbolic : {true, false}) {
    if (states) break;
    Budget budget(limits);
    Effort effort(budget);
    budget.attempt([&] {
      states =
          (symbolic ? solve_symbolically(model, {}, effort) : solve_explicitly(model, {}, workers, budget))
              ->counts()
              .states;
    });
  }
  return states;
}

std::vector<Profile::Reduced> weigh_reductions(const Model& world, const Limits& limits, Workers& workers) {
  std::vector<Profile::Reduced> rows;
  for (const Passes& passes : {Passes{true, false, false}, Passes{true, true, false}, Passes{}}) {
    Budget budget(limits);
    Effort effort(budget);
    budget.attempt([&] {
      const Reduction reduction = reduce(world, passes, effort);
      if (reduction.notes.size() <= rows.size()) return;
      const Reduction::Note& note = reduction.notes.back();
      rows.push_back({note.pass, note.effect, count_states(reduction.as_model(world), limits, workers)});
    });
  }
  return rows;
}

}  // namespace

void add_detail(const Brief& brief, Inspection& answer) {
  Profile& profile = answer.report().profile;
  Workers::Log log = brief.workers.take_log();
  answer.release();
  Limits limits{std::clamp(profile.seconds / 2, kLeastTrialSeconds, kMostTrialSeconds),
                brief.request.limits.bytes};
  limits.allows_grace = false;
  // A run that Ctrl-C ended still gets its profile; a further one is for the profile itself.
  if (answer.report().stopped_by != "interrupt") limits.interrupts = brief.request.limits.interrupts;

  std::optional<Census> census = answer.census();
  Extent seen = profile.seen;
  bool is_complete = answer.report().counts.states.has_value();
  if (!census) {
    Budget budget(Limits{2 * kLeastTrialSeconds, limits.bytes, limits.interrupts});
    const auto trial = solve_explicitly(brief.model, {.tally_actions = true}, brief.workers, budget);
    census = trial->census();
    seen = trial->extent();
    is_complete = trial->is_complete();
  }
  Profile::Detail& detail = profile.detail.emplace(name_census(brief.model, *census, seen));
  detail.is_of_a_trial = !answer.census();
  for (std::vector<Interval>& intervals : log.workers) {
    double work = detail.threads.empty() ? profile.seconds - log.shared_seconds : 0;
    for (const Interval& interval : intervals) work += interval.end - interval.begin;
    detail.threads.push_back({work, std::move(intervals)});
  }
  detail.advice = advise(brief.model, *census, seen, is_complete, limits, brief.workers);
  // Each pass may be counted twice, and a count that takes long says little.
  limits.seconds = kLeastTrialSeconds / 2;
  if (brief.request.reduce) detail.reductions = weigh_reductions(brief.model, limits, brief.workers);
}

std::vector<Profile::Scaling> measure_scaling(Request request, unsigned most_threads) {
  request.profile = false;
  request.fixes = Fixes::never;
  std::vector<Profile::Scaling> runs;
  for (unsigned threads = 1;; threads = std::min(threads < 4 ? threads + 1 : 2 * threads, most_threads)) {
    Workers workers(threads);
    const Report report = check_world(request, workers);
    if (report.stopped_by == "interrupt" || !report.engine) return runs;
    runs.push_back({threads, report.profile.seconds, report.profile.seen.edges});
    if (threads == most_threads) return runs;
  }
}

}  // namespace clew
