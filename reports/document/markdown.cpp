#include <fmt/format.h>

#include "reports/document/document.hpp"
#include "support/text.hpp"

namespace clew::document {
namespace {

/// `text` on one line, to stay text in a paragraph or a table.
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

std::string markdown_of(const Table& table, std::string_view heading) {
  const bool has_remarks =
      std::ranges::any_of(table.rows, [](const Row& row) { return !row.remark.empty(); });
  const auto cells = [](const Strings& texts) { return separated(mapped(texts, markdown_text), " | "); };
  std::string out = fmt::format("\n{} {}\n\n| | {} |{}\n|---|", heading, markdown_text(table.title),
                                cells(table.headings), has_remarks ? " |" : "");
  for (std::size_t i = 0; i < table.headings.size(); ++i) out += "--:|";
  out += has_remarks ? "---|\n" : "\n";
  for (const Row& row : table.rows) {
    out += fmt::format("| {} | {} |{}\n", markdown_text(row.label), cells(row.cells),
                       has_remarks ? fmt::format(" {} |", markdown_text(row.remark)) : "");
  }
  for (const std::string& note : table.notes) out += fmt::format("\n{}\n", markdown_text(note));
  if (!table.histogram) return out;
  Terminal chart(false);
  add_histogram(chart, *table.histogram, 0);
  return fmt::format("{}\n```text\n{}```\n", out, chart.text());
}

}  // namespace

std::string as_markdown(const Document& document, std::string_view opening) {
  std::string out = fmt::format("{}{}\n\nFile {}: {}.\n\n", opening,
                                markdown_text(document.title.empty() ? document.world : document.title),
                                markdown_text(document.world), markdown_text(document.meaning));
  for (const List& list : document.notes) {
    for (const Remark& item : list.items)
      out += fmt::format("{} {}\n", list.mark == List::Mark::caution ? "\n>" : "-", markdown_text(item.text));
  }
  const auto add_tables = [&](const std::vector<Block>& blocks, std::string_view heading) {
    for (const Block& block : blocks) {
      if (const auto* table = std::get_if<Table>(&block.content)) out += markdown_of(*table, heading);
    }
  };
  add_tables(document.blocks, "##");
  for (const Chapter& chapter : document.chapters) {
    out += fmt::format("\n## {}\n", markdown_text(chapter.title));
    add_tables(chapter.blocks, "###");
  }
  return out;
}

}  // namespace clew::document
