#include "apps/cli/simulate.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "apps/cli/messages.hpp"
#include "apps/cli/outputs.hpp"
#include "apps/simulate/simulator.hpp"
#include "reports/simulation/writers.hpp"
#include "reports/text.hpp"
#include "support/output_file.hpp"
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

simulation::Simulation simulate_in_view(Request request, const simulation::Plan& plan, Workers& workers,
                                        simulation::RunLog* log) {
  ProgressLine line;
  request.limits.on_progress = [&](const Progress& now) {
    if (line.is_due(now.seconds))
      line.show(fmt::format("{}, {:.1f} s", progress_words(now, plan), now.seconds));
  };
  return simulation::simulate(request, plan, workers, log);
}

}  // namespace

int run_simulation(const Arguments& arguments, Request request, Workers& workers) {
  const simulation::Plan& plan = arguments.plan;
  simulation::RunLog log;
  const simulation::Simulation result =
      simulate_in_view(std::move(request), plan, workers, arguments.trace ? &log : nullptr);
  tell(errors_text(result.diagnostics, wants_colour(STDERR_FILENO)));
  const bool has_run = !result.variants.empty();
  if (has_run && !claims_standard_output(arguments))
    write_whole("-", simulation::to_text(result, wants_colour(STDOUT_FILENO)));
  if (has_run && claims_standard_output(arguments))
    tell(simulation::cautions_text(result, wants_colour(STDERR_FILENO)));
  require_safe_outputs(arguments);
  if (arguments.json) write_whole(*arguments.json, simulation::to_json(result));
  if (!has_run) return simulation::exit_code_of(result);

  if (arguments.csv) write_whole(*arguments.csv, simulation::to_csv(result));
  if (arguments.markdown) write_whole(*arguments.markdown, simulation::to_markdown(result));
  if (arguments.html) write_whole(*arguments.html, simulation::to_html(result));
  if (arguments.trace) write_whole(*arguments.trace, log.lines);
  if (!arguments.trace || log.runs == std::min(plan.runs, plan.logged_runs))
    return simulation::exit_code_of(result);
  tell(fmt::format(
      "clew: the trace has only {}: {}\n", counted(log.runs, "run"),
      log.is_full ? fmt::format("more would pass {}; lower --max-moves", as_size(simulation::kMostLogBytes))
                  : "a limit or an interrupt came first"));
  return kNoAnswer;
}

}  // namespace clew::cli
