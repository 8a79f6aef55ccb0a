#include <fmt/format.h>

#include "apps/cli/commands.hpp"
#include "apps/simulate/simulator.hpp"
#include "reports/simulation/writers.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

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
