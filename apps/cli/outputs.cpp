// The guarded write. A file's own bytes tell which of clew's outputs it is, so that a run replaces only what
// a run made.

#include "apps/cli/invocation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "apps/cli/play/shell.hpp"
#include "apps/forge/forge.hpp"
#include "apps/play/game.hpp"
#include "reports/graphviz.hpp"
#include "reports/simulation/writers.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"
#include "worlds/formats.hpp"

namespace clew::cli {
namespace {

constexpr std::size_t kHeadOfOutput = std::size_t{1} << 20;
constexpr std::size_t kLargestMapFile = std::size_t{256} << 20;

/// A file of `kind` begins with `opening`, and has `mark` within its first `lines`.
struct Signature {
  OutputKind kind;
  std::string_view opening;
  std::string_view mark;
  std::size_t lines = 0;
};

constexpr Signature kSignatures[] = {
    {OutputKind::json_report, R"({"schema":1,"world":")"},
    {OutputKind::json_report, R"([{"schema":1,"world":")"},
    {OutputKind::report_page, "<!DOCTYPE html>", R"(- clew</title><style>)", 20},
    {OutputKind::sarif, R"({"$schema":)", R"("driver":{"name":"clew")", 20},
    {OutputKind::junit, "<?xml", R"(?><testsuites name="clew")", 2},
    {OutputKind::csv, simulation::kCsvOpening},
    {OutputKind::markdown, simulation::kMarkdownOpening, "File", 3},
    {OutputKind::trace, simulation::kTraceOpening},
    {OutputKind::trace, R"({"traceEvents":[{"args":{"name":"clew"})"},
    {OutputKind::map, R"({"schema":1,"view":")"},
    {OutputKind::map, "digraph", R"({graph [id="map")", 2},
    {OutputKind::map, "<?xml", R"(<g id="map" class="graph")", 12},
    {OutputKind::map, "<?xml", R"(<key id="folded" for="graph")", 12},
    {OutputKind::exported_world, R"({"schema":1,"title":")", R"(","require":")", 4},
    {OutputKind::exported_world, "/*", ", exported by clew.", 1},
    {OutputKind::exported_world, "--", ", exported by clew.", 1},
    {OutputKind::exported_world, "% A shortest win, in", "action", 1},
    {OutputKind::exported_world, "% A win, in", "action", 1},
    {OutputKind::exported_world, "% A way to get stuck, in", "action", 1},
    {OutputKind::transcript, kTranscriptOpening},
};

std::string without_blanks(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
  return rest;
}

std::string_view first_lines(std::string_view text, std::size_t lines) {
  std::size_t end = 0;
  for (; lines > 0; --lines) end = std::min(text.find('\n', end), text.size()) + 1;
  return text.substr(0, end);
}

/// render_with_graphviz() signs these, since nothing else tells them from the user's own pictures.
bool is_drawn_map(const std::string& path, std::string_view head) {
  if (head.starts_with("\x89PNG")) return head.find(kPngSignature) == kEndOfPngHeader;
  return head.starts_with("%PDF-") &&
         forge::read_bytes_of(path, kLargestMapFile).value_or("").find(kPdfSignature) != std::string::npos;
}

/// Of what writing to `path` would replace. Line endings, indentation and a byte-order mark do not count.
OutputKind kind_of_output(const std::string& path) {
  if (std::error_code ignored;
      path == "-" || is_stream(path) || !std::filesystem::is_regular_file(path, ignored))
    return OutputKind::none;
  const auto bytes = forge::read_bytes_of(path, kHeadOfOutput);
  if (!bytes) return OutputKind::foreign;
  if (is_drawn_map(path, *bytes)) return OutputKind::map;
  const std::string head = forge::with_plain_lines(*bytes);
  const std::string packed = without_blanks(head);
  if (packed.empty() && bytes->size() < kHeadOfOutput) return OutputKind::none;
  if (forge::kind_of_page(head) != forge::PageKind::hand_written) return OutputKind::forged_page;
  // A script is meant to be pasted into its game, and has no braces until then.
  if (head.starts_with('%') && head.find('{') != std::string::npos) return OutputKind::foreign;
  for (const Signature& one : kSignatures) {
    if (packed.starts_with(without_blanks(one.opening)) &&
        without_blanks(first_lines(head, one.lines)).find(without_blanks(one.mark)) != std::string::npos)
      return one.kind;
  }
  return play::seems_a_save(path) ? OutputKind::save : OutputKind::foreign;
}

const char* name_of(OutputKind kind) {
  constexpr std::array kNames{
      "a file",         "a file",         "a JSON report",      "a report's page",
      "a SARIF report", "a JUnit report", "a simulation's CSV", "a simulation's Markdown",
      "a trace",        "a map",          "an export",          "a forged page",
      "a transcript",   "a saved game"};
  static_assert(kNames.size() == index_of(OutputKind::save) + 1);
  return kNames.at(index_of(kind));
}

/// The same for any name of one file, whether that is there yet or not.
std::filesystem::path place_of_output(const std::string& path) {
  if (path == "-" || path == "/dev/stdout" || path == "/dev/fd/1") return {};
  return is_stream(path) ? path : resolved_path(path);
}

/// A checkpoint replaces and removes its own files, so no output may take one of their names.
void require_clear_of_checkpoint(const std::string& path, const Arguments& arguments) {
  const std::filesystem::path place = place_of_output(path);
  for (const std::string& folder : checkpoint_folders(arguments)) {
    const std::filesystem::path real = place_of_output(folder + "/name").parent_path();
    if (place == real || (place.parent_path() == real && Checkpoint::uses_name(place.filename()))) {
      throw OutputError(
          fmt::format("cannot write {}, since the checkpoint needs that name", in_quotes(path)));
    }
    // The run would make the folder anyway, and a report may go there.
    if (std::error_code ignored; place.parent_path() == real)
      std::filesystem::create_directories(real, ignored);
  }
}

}  // namespace

std::vector<std::string> checkpoint_folders(const Arguments& arguments) {
  if (!arguments.checkpoint) return {};
  const std::filesystem::path whole = *arguments.checkpoint;
  std::vector<std::string> folders{whole.string()};
  for (const std::string& world : arguments.worlds) {
    const std::string name = std::filesystem::path(world).filename();
    folders.push_back(arguments.worlds.size() == 1 ? whole
                                                   : whole / fmt::format("{}-{}", folders.size(), name));
  }
  return folders;
}

void refuse_to_overwrite(const std::string& path, const std::string& what) {
  throw OutputError(fmt::format("will not overwrite {}, which {}", in_quotes(path), what));
}

// `clew check --json a.json b.json` is an easy slip, and would destroy a.json.
void require_safe_output(const std::string& path, OutputKind kind, const Arguments& arguments) {
  if (path == "-") return;
  const auto is_same = [&](const std::string& input) { return is_same_file(path, input); };
  const auto is_of_world = [&](const std::string& world) {
    return std::ranges::any_of(files_of_world(world), is_same);
  };
  const OutputKind old = kind_of_output(path);
  if (std::ranges::any_of(arguments.worlds, is_of_world) || (arguments.moves && is_same(*arguments.moves)) ||
      (old == OutputKind::foreign && seems_a_world(path)))
    refuse_to_overwrite(path, "is a world or an input of this run");
  if (old == OutputKind::save && kind != old) refuse_to_overwrite(path, fmt::format("is {}", name_of(old)));
  if (old != OutputKind::none && old != kind && !arguments.forge.force) {
    if (kind == OutputKind::forged_page)
      refuse_to_overwrite(path, fmt::format("is {} that no forge made; --force replaces it", name_of(old)));
    const std::string what = old == OutputKind::foreign
                                 ? fmt::format("not {} that clew made", name_of(kind))
                                 : fmt::format("{}, and not {}", name_of(old), name_of(kind));
    refuse_to_overwrite(path, fmt::format("is {}; remove it, or name another file", what));
  }
  require_clear_of_checkpoint(path, arguments);
  require_writable(path);
}

void require_safe_outputs(const Arguments& arguments) {
  std::set<std::filesystem::path> taken;
  for (const auto& [kind, path] : arguments.outputs) {
    // `forge --check` only reads its page.
    if (!arguments.forge.only_compares) require_safe_output(path, kind, arguments);
    const std::filesystem::path place = place_of_output(path);
    if (path == "/dev/null" || taken.insert(place).second) continue;
    throw OutputError(
        fmt::format("two outputs cannot both go to {}", place.empty() ? "standard output" : in_quotes(path)));
  }
}

bool claims_standard_output(const Arguments& arguments) {
  return std::ranges::any_of(arguments.outputs, [](const auto& output) { return output.second == "-"; });
}

void write_outputs(const Arguments& arguments, std::initializer_list<Output> outputs) {
  require_safe_outputs(arguments);
  for (const Output& output : outputs) {
    if (const auto path = arguments.output(output.kind)) write_whole(*path, output.make());
  }
}

}  // namespace clew::cli
