// A document on a terminal.

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "reports/document/document.hpp"
#include "support/id_vector.hpp"
#include "support/text.hpp"

namespace clew::document {
namespace {

constexpr std::size_t kMostMoves = 30;
constexpr std::size_t kMostWarnings = 12;
constexpr std::size_t kMostItemsAroundACut = 16;
constexpr std::size_t kMostItemsBeforeACut = 8;
constexpr std::size_t kBodyColumn = 15;

// Each has its own character, so that bars need no colour.
constexpr std::array<std::pair<const char*, Tone>, 5> kInkCharacters{
    {{"█", Tone::good}, {"▒", Tone::wary}, {"▓", Tone::bad}, {"░", Tone::faint}, {"▇", Tone::faint}}};

/// How many items a list of `count` loses at `position`. If it has more than `most`, that is its middle.
std::size_t gap_at(std::size_t position, std::size_t count, std::size_t most) {
  return count > most && position == most / 4 ? count - most / 4 - most / 2 : 0;
}

std::string gap_words(std::size_t count, std::string_view rest_is_in = "--json") {
  return fmt::format("... {} more (see {}) ...", with_commas(count), rest_is_in);
}

void add_title(Terminal& out, const std::string& title, const std::string& aside) {
  out.end_line();
  if (!title.empty()) out.add(title, Tone::strong).add(aside.empty() ? "" : "   " + aside).end_line();
}

void add(Terminal& out, const Section& section) {
  add_title(out, section.title, section.aside);
  for (const List& list : section.lists) add_list(out, list);
}

void add(Terminal& out, const Paragraph& paragraph) {
  out.end_line().wrap(paragraph.text, paragraph.tone).end_line();
}

void add(Terminal& out, Checks checks) {
  out.end_line();
  for (const Check& check : checks) {
    const auto [word, tone] = outcome_of(check);
    out.pad(2).add(word, tone).pad(8).add(check.name).pad(23).wrap(check.detail).end_line();
  }
}

void add(Terminal& out, const Route& route) {
  out.end_line().add(route.title, Tone::strong).pad(kBodyColumn);
  out.wrap(in_a_row(route.moves, kMostMoves, "clew solve")).end_line();
}

void add_trace(Terminal& out, std::span<const std::string> trace) {
  const std::size_t digits = std::to_string(trace.size()).size();
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const std::size_t gap = gap_at(i, trace.size(), kMostMoves);
    if (gap > 0) out.pad(kBodyColumn).add(gap_words(gap), Tone::faint).end_line();
    i += gap;
    const bool last = i + 1 == trace.size();
    out.pad(2).add(i == 0 ? "Trace" : "", Tone::strong).pad(kBodyColumn);
    out.add(fmt::format("{:>{}}. ", i + 1, digits), Tone::faint);
    out.add(trace[i], last ? Tone::bad : Tone::plain).add(last ? "   <- fatal" : "", Tone::bad).end_line();
  }
}

void add(Terminal& out, const Findings& findings) {
  for (const Finding& finding : first_few(findings.items, findings.most_in_terminal)) {
    out.end_line();
    if (finding.trace.empty()) {
      out.add(finding.name, finding.tone).pad(kBodyColumn).wrap(finding.headline).end_line();
    } else {
      out.add(finding.name + ": ", finding.tone).add(finding.headline, Tone::strong).end_line();
      out.pad(2).add(file_and_line(finding.location, true)).end_line().quote(finding.location, Tone::bad);
      add_trace(out, finding.trace);
    }
    for (const List& list : finding.details) add_list(out, list);
  }
  if (findings.items.size() > findings.most_in_terminal)
    add(out, rest_of(findings, findings.most_in_terminal));
}

void add(Terminal& out, Messages diagnostics) {
  std::size_t shown = 0;
  std::size_t left_out = 0;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::warning) continue;
    if (diagnostic.follows || shown == kMostWarnings) {
      ++left_out;
      continue;
    }
    if (shown++ == 0 && !out.text().empty()) out.end_line();
    out.add(diagnostic);
  }
  if (left_out == 0) return;
  const char* why = shown < kMostWarnings ? ", which these imply" : "";
  out.add(fmt::format("--json lists {}{}.", counted(left_out, "more warning"), why), Tone::faint).end_line();
}

/// After a gap, unless it has no length. A full bar takes `width` cells.
void add_bar(Terminal& out, const Bar& bar, double width) {
  if (std::ranges::none_of(bar, [](const Segment& segment) { return segment.share > 0; })) return;
  out.add("  ");
  // The ends are rounded, and not the lengths, so that the whole bar is as true as it can be.
  double end = 0;
  std::size_t drawn = 0;
  for (const Segment& segment : bar) {
    const auto [character, tone] = kInkCharacters.at(index_of(segment.ink));
    end += segment.share * width;
    std::string cells;
    for (; static_cast<double>(drawn) < std::round(end); ++drawn) cells += character;
    if (!cells.empty()) out.add(cells, tone);
  }
  if (drawn == 0) out.add("▏", Tone::faint);
}

void add_legend(Terminal& out, const Legend& legend) {
  const char* gap = "";
  for (const auto& [ink, name] : legend) {
    const auto [character, tone] = kInkCharacters.at(index_of(ink));
    out.add(std::exchange(gap, "  ")).add(character, tone).add(' ' + name);
  }
  out.end_line();
}

/// The first column is flush left and the numbers flush right. A last column of places is left free.
void add_fixed_rows(Terminal& out, const Table& table) {
  constexpr std::size_t kFirst = 30;
  constexpr std::size_t kEach = 14;
  const auto add_row = [&](const Row& row, Tone tone) {
    out.add(row.label, tone);
    for (std::size_t i = 0; i < row.cells.size(); ++i)
      out.pad(kFirst + (i + 1) * kEach - std::min(row.cells[i].size(), kEach)).add(row.cells[i], tone);
    if (row.location.line > 0) out.add("   " + file_and_line(row.location), Tone::faint);
    out.end_line();
  };
  add_row({table.title, table.headings}, Tone::strong);
  for (const Row& row : table.rows) {
    if (row.is_minor) continue;
    out.pad(2);
    add_row(row, Tone::plain);
  }
}

/// Each column is as wide as it needs to be.
void add_fitted_rows(Terminal& out, const Table& table) {
  constexpr std::size_t kLeastLabelCells = 18;
  constexpr std::size_t kMostLabelCells = 36;
  constexpr double kBarCells = 20;
  std::size_t label_cells = printable(table.title).size();
  auto widths = mapped(table.headings, [](const std::string& heading) { return heading.size(); });
  for (const Row& row : table.rows) {
    if (row.is_minor) continue;
    label_cells = std::max(label_cells, 2 + printable(row.label).size());
    for (std::size_t i = 0; i < row.cells.size(); ++i) widths[i] = std::max(widths[i], row.cells[i].size());
  }
  label_cells = std::clamp(label_cells, kLeastLabelCells, kMostLabelCells);
  const auto add_line = [&](const Row& row, std::size_t indent, Tone of_label, Tone of_cells) {
    out.pad(indent).add(row.label, of_label);
    if (indent + printable(row.label).size() > label_cells) out.end_line();
    std::string line;
    for (std::size_t i = 0; i < row.cells.size(); ++i)
      line += fmt::format("  {:>{}}", row.cells[i], widths[i]);
    out.pad(label_cells + 1).add(line.erase(line.find_last_not_of(' ') + 1), of_cells);
    add_bar(out, row.bar, kBarCells);
    out.end_line();
    if (!row.remark.empty()) out.pad(4).wrap(row.remark).end_line();
  };
  add_line({table.title, table.headings}, 0, Tone::strong, Tone::faint);
  for (const Row& row : table.rows) {
    if (!row.is_minor) add_line(row, 2, Tone::plain, Tone::plain);
  }
}

void add(Terminal& out, const Table& table) {
  out.end_line();
  table.has_fixed_columns ? add_fixed_rows(out, table) : add_fitted_rows(out, table);
  if (!table.left_out.empty()) out.pad(2).add(table.left_out, Tone::faint).end_line();
  for (const std::string& note : table.notes) out.pad(2).wrap(note, Tone::faint).end_line();
  if (!table.legend.empty()) add_legend(out.pad(2), table.legend);
  if (table.histogram && !table.histogram->is_minor) add_histogram(out.end_line(), *table.histogram, 2);
}

void add(Terminal& out, const Series& series) {
  constexpr std::size_t kWidth = 72;
  constexpr std::size_t kHeight = 6;
  constexpr std::array kEighths{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  add_title(out, series.title, series.aside);
  const std::size_t count = series.counts.size();
  const auto most = static_cast<double>(std::max<std::uint64_t>(std::ranges::max(series.counts), 1));
  // A column is several counts if there are many, and a count several columns if there are few.
  const std::size_t width = count > kWidth ? kWidth : count * std::min<std::size_t>(3, kWidth / count);
  for (std::size_t row = kHeight; row-- > 0;) {
    std::string line;
    for (std::size_t column = 0; column < width; ++column) {
      const double share = static_cast<double>(series.peak_in(column, width)) / most;
      const auto height = static_cast<std::size_t>(std::ceil(share * 8 * kHeight));
      line += kEighths[std::min<std::size_t>(height - std::min(height, row * 8), 8)];
    }
    out.pad(2).add(line.substr(0, line.find_last_not_of(' ') + 1)).end_line();
  }
  const std::string last = with_commas(count - 1);
  out.pad(2).add("0", Tone::faint);
  if (count > 1) out.pad(2 + width - std::min(width, last.size())).add(last, Tone::faint);
  out.end_line();
}

// Only a page has these.
void add(Terminal& /*out*/, const Patch& /*patch*/) {}
void add(Terminal& /*out*/, const Pictures& /*pictures*/) {}

}  // namespace

std::pair<const char*, Tone> outcome_of(const Check& check) {
  if (!check.passed) return {"?", Tone::wary};
  return *check.passed ? std::pair("ok", Tone::good) : std::pair("FAIL", Tone::bad);
}

Paragraph rest_of(const Findings& findings, std::size_t shown) {
  return {fmt::format("--json lists {}.", counted(findings.items.size() - shown, "more " + findings.noun))};
}

std::string in_a_row(std::span<const std::string> path, std::size_t most, std::string_view rest_is_in) {
  Strings moves;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const std::size_t gap = gap_at(i, path.size(), most);
    if (gap > 0) moves.push_back(gap_words(gap, rest_is_in));
    moves.push_back(path[i += gap]);
  }
  return separated(moves, ", ");
}

void add_list(Terminal& out, const List& list, std::size_t indent) {
  const std::size_t count = list.is_minor ? 0 : list.items.size();
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t gap = list.cut == List::Cut::middle ? gap_at(i, count, kMostItemsAroundACut) : 0;
    if (gap > 0) out.pad(list.column).add(gap_words(gap), Tone::faint).end_line();
    i += gap;
    out.pad(indent);
    if (!list.label.empty()) out.add(i == 0 ? list.label : "", list.label_tone).pad(list.column);
    if (list.mark == List::Mark::dash) out.add("- ");
    if (list.mark == List::Mark::number) out.add(fmt::format("{:>2}. ", i + 1), Tone::faint);
    if (list.mark == List::Mark::caution) out.add("! ", list.tone);
    const bool is_cut = list.cut == List::Cut::end && i == kMostItemsBeforeACut;
    const auto& [text, location] = list.items[i];
    out.wrap(is_cut ? "and more (see --json)" : with_place(text, location), list.tone).end_line();
    if (is_cut) break;
  }
}

void add_histogram(Terminal& out, const Histogram& histogram, std::size_t indent) {
  constexpr double kBarCells = 50;
  std::size_t label_width = 0;
  std::size_t figure_width = 0;
  for (const Histogram::Bin& bin : histogram.bins) {
    label_width = std::max(label_width, bin.label.size());
    figure_width = std::max(figure_width, bin.figure.size());
  }
  for (const Histogram::Bin& bin : histogram.bins) {
    out.pad(indent).add(fmt::format("{:>{}}", bin.label, label_width));
    add_bar(out.add(fmt::format("  {:>{}}", bin.figure, figure_width), Tone::faint), bin.bar, kBarCells);
    out.end_line();
  }
  add_legend(out.pad(indent + label_width + figure_width + 4), histogram.legend);
}

std::string text_after(Terminal out, const std::vector<Block>& blocks) {
  for (const Block& block : blocks) {
    if (!block.is_minor) std::visit([&](const auto& content) { add(out, content); }, block.content);
  }
  return out.text();
}

std::string errors_text(Messages diagnostics, bool colour) {
  Terminal out(colour);
  std::size_t errors = 0;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity != Severity::error) continue;
    out.add(diagnostic);
    ++errors;
  }
  if (errors > 1) out.add(counted(errors, "error"), Tone::bad).end_line();
  return out.text();
}

std::string as_text(const Document& document, bool colour) {
  Terminal out(colour);
  out.add(document.world + ": ", Tone::strong);
  if (!document.label.empty()) out.add(document.label, document.tone).add(document.qualifier + ": ");
  out.add(document.meaning).end_line();
  for (const List& list : document.notes) add_list(out, list);
  return text_after(std::move(out), document.blocks);
}

}  // namespace clew::document
