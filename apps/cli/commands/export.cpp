#include <fmt/format.h>

#include "apps/cli/commands.hpp"
#include "checker/checker.hpp"
#include "reports/exports/exports.hpp"
#include "reports/reports.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

int export_trace(Invocation& run, const Format& format) {
  std::optional<World> world;
  const Report report = run.search(
      run.arguments.worlds.front(),
      [&](const Request& request, Workers& workers) { return check_keeping_model(request, workers, world); });
  if (report.verdict == Verdict::invalid) return kRefused;
  const std::span<const Finding> traps = report.traps();
  const std::size_t number = run.arguments.finding.value_or(report.win_path ? 0 : 1);
  if (number > traps.size()) {
    tell(verdict_text(report, wants_colour(Stream::error)));
    tell_error(fmt::format("there is no {} to write",
                           run.arguments.finding ? fmt::format("finding {}", number) : "win and no finding"));
    return report.verdict == Verdict::inconclusive ? kNoAnswer
           : report.verdict == Verdict::unwinnable ? 1
                                                   : kRefused;
  }
  const std::string text = number == 0
                               ? format.write_trace(*world, report.win_choices,
                                                    report.win_is_shortest ? "A shortest win" : "A win")
                               : format.write_trace(*world, traps[number - 1].choices, "A way to get stuck");
  write_outputs(run.arguments, {{OutputKind::exported_world, [&] { return text; }}});
  return 0;
}

}  // namespace

int run_export(Invocation& run) {
  run.arguments.outputs.try_emplace(OutputKind::exported_world, "-");
  if (const Format& format = format_named(run.arguments.language); format.write_trace != nullptr)
    return export_trace(run, format);
  if (run.arguments.finding) {
    const auto writers = format_names([](const Format& format) { return format.write_trace != nullptr; });
    throw OutputError(fmt::format("--finding is for '--as {}'", listed(writers, "or")));
  }
  if (const int code = run.read_moves()) return code;
  Diagnostics diagnostics;
  const auto world = read_model(run.timed_request(run.arguments.worlds.front()), diagnostics);
  tell_errors(diagnostics);
  if (!world) return std::max(exit_code(diagnostics), kRefused);
  const std::string& language = run.arguments.language;
  Budget budget(run.limits());
  Effort effort(budget);
  const auto write = language == "promela" ? as_promela : language == "murphi" ? as_murphi : as_smv;
  std::string text;
  if (!budget.attempt([&] {
        text = language == "model" ? as_model_json(*world) : write(*world, flatten(*world, effort));
      })) {
    tell_error(budget.reason() == Stop::capacity
                   ? "one move of this world would take millions of rules; '--as model' can write it"
                   : fmt::format("the export was stopped by: {}", name_of(budget.reason())));
    return kNoAnswer;
  }
  write_outputs(run.arguments, {{OutputKind::exported_world, [&] { return std::move(text); }}});
  return 0;
}

}  // namespace clew::cli
