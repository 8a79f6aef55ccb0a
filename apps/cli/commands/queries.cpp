// The commands that ask one question of a world, and print its answer.

#include <fmt/format.h>

#include "apps/cli/commands.hpp"
#include "apps/play/game.hpp"
#include "apps/simulate/simulator.hpp"
#include "checker/checker.hpp"
#include "checker/portfolio/profiler.hpp"
#include "reports/reports.hpp"
#include "reports/simulation/writers.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

Validation validate_in_time(Invocation& run, const std::string& world) {
  run.start_clock();
  Budget budget(run.limits());
  try {
    return validate_world(world, {.format = run.arguments.request.format, .budget = &budget});
  } catch (const OutOfBudget&) {
    return {.world = world, .diagnostics = {stopped_reading(world, name_of(budget.reason()))}};
  }
}

std::string length_of_win(const Report& report) {
  if (report.win_path->empty()) return "It is already won.\n";
  const bool is_any_ending = report.judges_each_ending();
  return fmt::format("{} {}{} takes {}{}.\n{}", report.win_is_shortest ? "The shortest" : "This",
                     is_any_ending ? "way to an ending" : "win", report.after ? " from there" : "",
                     counted(report.win_path->size(), "move"),
                     report.win_is_shortest ? "" : "; a shorter one may exist",
                     is_any_ending && !report.win_ending.empty()
                         ? fmt::format("It leads to {}, good or bad; --win names the ending that you want.\n",
                                       in_quotes(report.win_ending))
                         : "");
}

std::string progress_words(const Progress& progress, const simulation::Plan& plan) {
  if (progress.phase == simulation::kPlaying)
    return fmt::format("simulate: {} of {}", with_commas(progress.states), counted(plan.runs, "run"));
  if (progress.phase == simulation::kChecking) return "checking the world first (--no-check skips this)";
  if (progress.phase == simulation::kLogging) return "writing the trace";
  if (progress.phase != simulation::kSolving) return "reading the world";
  return fmt::format("exact odds: {}, {}", counted(progress.states, "state"),
                     as_size(progress.resident_bytes));
}

}  // namespace

int run_validate(Invocation& run) {
  std::vector<Validation> validations;
  int code = 0;
  for (const std::string& world : run.arguments.worlds) {
    const Validation& validation = validations.emplace_back(validate_in_time(run, world));
    tell_errors(validation.diagnostics);
    run.print(validate_text(validation, wants_colour(Stream::output)));
    code = worse(code, exit_code(validation.diagnostics));
  }
  write_outputs(run.arguments, {{OutputKind::json_report, [&] { return validate_json(validations); }}});
  return code;
}

int run_solve(Invocation& run) {
  const Arguments& arguments = run.arguments;
  const Report report = run.search(arguments.worlds.front(), arguments.query ? query_world : solve_world);
  if (!claims_standard_output(arguments)) {
    // A slip in the moves would otherwise go unseen.
    if (report.after) tell(warnings_text(report.diagnostics, wants_colour(Stream::error)));
    if (report.win_path && !arguments.query) tell(length_of_win(report));
  }
  run.print(solve_text(report, wants_colour(Stream::output)));
  write_outputs(arguments, {{OutputKind::json_report, [&] { return solve_json(report); }}});
  return report.win_path ? 0 : exit_code(report);
}

int run_replay(Invocation& run) {
  const Transcript transcript =
      play::replay_world(run.timed_request(run.arguments.worlds.front()), *run.arguments.moves);
  run.print(replay_text(transcript, wants_colour(Stream::output)));
  tell_errors(transcript.diagnostics);
  write_outputs(run.arguments, {{OutputKind::json_report, [&] { return replay_json(transcript); }}});
  return exit_code(transcript.diagnostics);
}

int run_profile(Invocation& run) {
  run.arguments.request.profile = true;
  Report report = run.search(run.arguments.worlds.front(), [&](Request request, Workers& workers) {
    // A world that never finishes must leave time for the other runs.
    if (run.arguments.scaling && request.limits.seconds) *request.limits.seconds /= 2;
    return check_world(request, workers);
  });
  if (run.arguments.scaling && report.profile.detail) {
    Request request = run.request_for(report.world);
    request.limits = run.limits();
    report.profile.scaling = measure_scaling(std::move(request), run.workers.count(), report);
  }
  const bool colour = wants_colour(Stream::output);
  run.print(verdict_text(report, colour) + profile_text(report.profile, colour));
  write_outputs(run.arguments,
                {{OutputKind::json_report, [&] { return check_json(std::span(&report, 1)); }}});
  if (report.profile.detail)
    write_outputs(run.arguments, {{OutputKind::trace, [&] { return trace_events_json(report.profile); }}});
  return exit_code(report);
}

int run_simulate(Invocation& run) {
  if (const int code = run.read_moves()) return code;
  const Arguments& arguments = run.arguments;
  const simulation::Plan& plan = arguments.plan;
  const bool has_trace = arguments.outputs.contains(OutputKind::trace);
  simulation::RunLog log;
  const simulation::Simulation result = [&] {
    Request request = run.request_for(arguments.worlds.front());
    const ProgressLine progress(request.limits,
                                [&](const Progress& now) { return progress_words(now, plan); });
    return simulation::simulate(request, plan, run.workers, has_trace ? &log : nullptr);
  }();
  tell_errors(result.diagnostics);
  const Output json{OutputKind::json_report, [&] { return simulation::to_json(result); }};
  if (result.variants.empty()) {
    write_outputs(arguments, {json});
    return simulation::exit_code_of(result);
  }
  run.print(simulation::to_text(result, wants_colour(Stream::output)));
  if (claims_standard_output(arguments)) tell(simulation::cautions_text(result, wants_colour(Stream::error)));
  write_outputs(arguments, {json,
                            {OutputKind::csv, [&] { return simulation::to_csv(result); }},
                            {OutputKind::markdown, [&] { return simulation::to_markdown(result); }},
                            {OutputKind::report_page, [&] { return simulation::to_html(result); }},
                            {OutputKind::trace, [&] { return std::move(log.lines); }}});
  if (!has_trace || log.runs == std::min(plan.runs, plan.logged_runs))
    return simulation::exit_code_of(result);
  tell(fmt::format(
      "clew: the trace has only {}: {}\n", counted(log.runs, "run"),
      log.is_full ? fmt::format("more would pass {}; lower --max-moves", as_size(simulation::kMostLogBytes))
                  : "a limit or an interrupt came first"));
  return kNoAnswer;
}

}  // namespace clew::cli
