#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reports/simulation/bars.hpp"
#include "reports/simulation/writers.hpp"
#include "support/text.hpp"

namespace clew::simulation {
namespace {

std::string markdown_of(const Table& table, std::string_view heading) {
  const bool has_remarks =
      std::ranges::any_of(table.rows, [](const Row& row) { return !row.remark.empty(); });
  std::string out = fmt::format("\n{} {}\n\n| | {} |{}\n|---|", heading, markdown_text(table.title),
                                fmt::join(table.headings, " | "), has_remarks ? " |" : "");
  for (std::size_t i = 0; i < table.headings.size(); ++i) out += "--:|";
  out += has_remarks ? "---|\n" : "\n";
  for (const Row& row : table.rows) {
    out += fmt::format("| {} | {} |{}\n", markdown_text(row.label), fmt::join(row.cells, " | "),
                       has_remarks ? fmt::format(" {} |", markdown_text(row.remark)) : "");
  }
  for (const std::string& note : table.notes) out += fmt::format("\n{}\n", markdown_text(note));
  if (!table.histogram) return out;
  Terminal chart(false);
  add_histogram(chart, *table.histogram, 0);
  return fmt::format("{}\n```text\n{}```\n", out, chart.text());
}

}  // namespace

std::string markdown_text(std::string_view text) {
  constexpr std::string_view kMarks = "\\`*_[]<>|&~#!$";
  const std::string line = printable(text);
  std::string out;
  for (std::size_t i = 0; i < line.size(); ++i) {
    // A bare address would become a link.
    const bool is_in_address = line.compare(i, 2, ":/") == 0 ||
                               (i >= 3 && line[i] == '.' && as_typed(line.substr(i - 3, 3)) == "www");
    if (is_in_address || kMarks.find(line[i]) != std::string_view::npos) out += '\\';
    out += line[i];
    // So would an e-mail address or a mention, even if escaped; a word joiner prevents it.
    if (line[i] == '@') out += "&#8288;";
  }
  return out;
}

std::string to_markdown(const Simulation& simulation) {
  const Digest digest = digest_of(simulation);
  std::string out = fmt::format("{}{}\n\nFile {}: {}.\n\n", kMarkdownOpening,
                                markdown_text(simulation.title.empty() ? simulation.world : simulation.title),
                                markdown_text(simulation.world), markdown_text(digest.headline));
  for (const std::string& note : digest.notes) out += fmt::format("- {}\n", markdown_text(note));
  for (const std::string& caution : digest.cautions) out += fmt::format("\n> {}\n", markdown_text(caution));
  for (const Chapter& chapter : digest.chapters) {
    if (!chapter.title.empty()) out += fmt::format("\n## {}\n", markdown_text(chapter.title));
    for (const Table& table : chapter.tables) out += markdown_of(table, chapter.title.empty() ? "##" : "###");
  }
  return out;
}

}  // namespace clew::simulation
