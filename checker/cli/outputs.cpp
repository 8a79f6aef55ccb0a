#include "checker/cli/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "checker/cli/console.hpp"
#include "checker/cli/play_screen.hpp"
#include "checker/play/save.hpp"
#include "reports/graphviz.hpp"
#include "reports/simulation/writers.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"

namespace clew::cli {
namespace {

std::vector<std::string> outputs_of(const Arguments& arguments) {
  std::vector<std::string> paths;
  for (const auto* path : {&arguments.json, &arguments.html, &arguments.sarif, &arguments.junit,
                           &arguments.csv, &arguments.markdown, &arguments.trace, &arguments.output,
                           &arguments.play.transcript, &arguments.play.save}) {
    if (*path) paths.push_back(**path);
  }
  return paths;
}

bool holds_an_output(const std::string& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line.starts_with(simulation::kCsvOpening) || line.starts_with(simulation::kMarkdownOpening) ||
         line.starts_with(simulation::kTraceOpening) || line.starts_with(kTranscriptOpening) ||
         play::seems_a_save(path);
}

}  // namespace

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(one, ignored) && std::filesystem::equivalent(one, other, ignored);
}

// `clew check --json a.json b.json` is an easy slip, and would destroy a.json.
void require_safe_output(const std::string& path, const Arguments& arguments) {
  if (path == "-") return;
  const auto is_same = [&](const std::string& input) { return is_same_file(path, input); };
  const auto is_of_world = [&](const std::string& world) {
    return std::ranges::any_of(files_of_world(world), is_same);
  };
  if (std::ranges::any_of(arguments.worlds, is_of_world) || (arguments.moves && is_same(*arguments.moves)) ||
      (seems_a_world(path) && !holds_an_output(path))) {
    throw OutputError(
        fmt::format("will not overwrite {}, which is a world or an input of this run", in_quotes(path)));
  }
  if (path != arguments.play.save && play::seems_a_save(path))
    throw OutputError(fmt::format("will not overwrite {}, which is a saved game", in_quotes(path)));
  require_writable(path);
}

void require_safe_outputs(const Arguments& arguments) {
  std::set<std::filesystem::path> taken;
  for (const std::string& path : outputs_of(arguments)) {
    require_safe_output(path, arguments);
    std::error_code ignored;
    const auto place =
        path == "-" ? std::filesystem::path() : std::filesystem::absolute(path, ignored).lexically_normal();
    if (path == "/dev/null" || taken.insert(place).second) continue;
    throw OutputError(
        fmt::format("two outputs cannot both go to {}", path == "-" ? "standard output" : in_quotes(path)));
  }
}

bool claims_standard_output(const Arguments& arguments) {
  return std::ranges::count(outputs_of(arguments), "-") > 0;
}

std::string map_format(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(), ascii_lower);
  if (path == "-" || extension == ".gv") return "dot";
  const std::vector<std::string> known{".dot", ".svg", ".png", ".pdf", ".graphml", ".json"};
  if (std::ranges::count(known, extension) > 0) return extension.substr(1);
  throw OutputError(fmt::format("cannot tell what to write to {}: end its name in {}", in_quotes(path),
                                listed(known, "or")));
}

std::string map_bytes(const Map& map, const std::string& format) {
  if (format == "graphml") return as_graphml(map);
  if (format == "json") return as_json(map);
  return format == "dot" ? as_dot(map) : render_with_graphviz(as_dot(map), format);
}

std::string diff_to_show(std::string_view diff) {
  if (!is_terminal(STDOUT_FILENO)) return std::string(diff);
  std::string shown;
  for (std::size_t end = 0; (end = diff.find_first_of("\n\t\r")) != std::string_view::npos;
       diff.remove_prefix(end + 1)) {
    shown += printable(diff.substr(0, end));
    if (diff[end] != '\r') shown += diff[end];
  }
  return shown;
}

}  // namespace clew::cli
