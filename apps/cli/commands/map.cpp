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

std::string map_bytes(const Map& map, const std::string& format, Budget& budget) {
  if (format == "graphml") return as_graphml(map);
  if (format == "json") return as_json(map);
  const std::string source = as_dot(map, budget);
  return format == "dot" ? source : render_with_graphviz(source, format, budget);
}

int draw_no_map(const Report& report, const std::optional<std::string>& stopped_by) {
  tell(verdict_text(report, wants_colour(Stream::error)) + "No map was drawn: " +
       (stopped_by ? "the work was stopped by: " + *stopped_by : "it needs a check that has finished") +
       ".\n");
  return kNoAnswer;
}

}  // namespace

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
  if (!budget.attempt([&] { bytes = map_bytes(map, format, budget); }))
    return draw_no_map(report, name_of(budget.reason()));
  write_outputs(run.arguments, {{OutputKind::map, [&] { return std::move(bytes); }}});
  run.print(fmt::format("{}: {} ({})\n", printable(path), printable(map.subtitle), map.figures));
  for (const std::string& note : map.folded) run.print("  " + printable(note) + "\n");
  return 0;
}

}  // namespace clew::cli
