// The commands that write a world in another form: for another checker, or as a picture.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "apps/cli/commands.hpp"
#include "checker/checker.hpp"
#include "reports/exports/exports.hpp"
#include "reports/graphviz.hpp"
#include "reports/reports.hpp"
#include "support/grace.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

int export_trace(Invocation& run, const Format& format) {
  std::optional<World> world;
  const Report report = run.search(
      run.arguments.worlds.front(),
      [&](const Request& request, Workers& workers) { return check_keeping_world(request, workers, world); });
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
  std::string text = number == 0
                         ? format.write_trace(*world, report.win_choices,
                                              report.win_is_shortest ? "A shortest win" : "A win")
                         : format.write_trace(*world, traps[number - 1].choices, "A way to get stuck");
  write_outputs(run.arguments, {{OutputKind::exported_world, [&] { return text; }}});
  return 0;
}

/// "dot", "svg", "png", "pdf", "graphml" or "json", by the end of `path`.
std::string map_format(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(), ascii_lower);
  if (path == "-" || extension == ".gv") return "dot";
  const std::vector<std::string> known{".dot", ".svg", ".png", ".pdf", ".graphml", ".json"};
  if (std::ranges::count(known, extension) > 0) return extension.substr(1);
  throw OutputError(fmt::format("cannot tell what to write to {}: end its name in {}", in_quotes(path),
                                listed(known, "or")));
}

int draw_no_map(const Report& report, const std::optional<std::string>& stopped_by) {
  tell(verdict_text(report, wants_colour(Stream::error)) + "No map was drawn: " +
       (stopped_by ? "the work was stopped by: " + *stopped_by : "it needs a check that has finished") +
       ".\n");
  return kNoAnswer;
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
  const auto world = compile_world(run.timed_request(run.arguments.worlds.front()), diagnostics);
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

int run_map(Invocation& run) {
  const std::string& path = run.arguments.outputs.at(OutputKind::map);
  run.arguments.request.observer = map_drawer({run.arguments.map});
  const std::string format = map_format(path);
  const Report report = run.search(run.arguments.worlds.front(), check_world);
  const std::vector<Map> maps = clew::maps_of(report);
  if (maps.empty()) {
    if (has_errors(report.diagnostics) && report.verdict != Verdict::inconclusive) return kRefused;
    return draw_no_map(report, report.verdict != Verdict::inconclusive ? report.stopped_by : std::nullopt);
  }
  const Map& map = maps.front();
  Budget budget(with_grace_spent(run.limits()));
  std::string bytes;
  const auto draw = [&] {
    bytes = format == "graphml" ? as_graphml(map) : format == "json" ? as_json(map) : as_dot(map, budget);
    if (format == "svg" || format == "png" || format == "pdf")
      bytes = render_with_graphviz(bytes, format, budget);
  };
  if (!budget.attempt(draw)) return draw_no_map(report, name_of(budget.reason()));
  write_outputs(run.arguments, {{OutputKind::map, [&] { return std::move(bytes); }}});
  run.print(fmt::format("{}: {} ({})\n", printable(path), printable(map.subtitle), map.figures));
  for (const std::string& note : map.folded) run.print("  " + printable(note) + "\n");
  return 0;
}

}  // namespace clew::cli
