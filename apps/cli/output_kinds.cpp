// Tells from a file's own bytes which of clew's outputs it is, so that a run replaces only what a run made.

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>

#include "apps/cli/outputs.hpp"
#include "apps/cli/play/screen.hpp"
#include "apps/forge/pages.hpp"
#include "apps/play/save.hpp"
#include "reports/graphviz.hpp"
#include "reports/simulation/writers.hpp"
#include "support/output_file.hpp"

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

}  // namespace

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

}  // namespace clew::cli
