#include <fmt/format.h>

#include <algorithm>

#include "reports/simulation/bars.hpp"
#include "reports/simulation/writers.hpp"
#include "support/text.hpp"

namespace clew::simulation {
namespace {

constexpr std::size_t kLeastLabelCells = 18;
constexpr std::size_t kMostLabelCells = 36;
constexpr std::size_t kBarCells = 20;
constexpr std::size_t kMargin = 2;

class Grid {
 public:
  explicit Grid(const Table& table) : table_(table) {
    const auto make_room = [&](std::size_t cells) {
      label_cells_ = std::max(label_cells_, std::min(cells, kMostLabelCells));
    };
    make_room(printable(table.title).size());
    for (const std::string& heading : table.headings) widths_.push_back(heading.size());
    for (const Row& row : table.rows) {
      if (row.is_minor) continue;
      make_room(kMargin + printable(row.label).size());
      for (std::size_t i = 0; i < row.cells.size(); ++i)
        widths_[i] = std::max(widths_[i], row.cells[i].size());
    }
  }

  void add_to(Terminal& out) const {
    add_label(out.end_line(), table_.title, 0, Tone::strong);
    out.add(line_of(table_.headings), Tone::faint).end_line();
    for (const Row& row : table_.rows) {
      if (!row.is_minor) add_row(out, row);
    }
    if (const auto left_out = std::ranges::count_if(table_.rows, &Row::is_minor); left_out > 0)
      out.pad(kMargin)
          .add(fmt::format("... {} more (see --html or --csv)", left_out), Tone::faint)
          .end_line();
    for (const std::string& note : table_.notes) out.pad(kMargin).wrap(note, Tone::faint).end_line();
    if (table_.histogram && !table_.histogram->is_minor)
      add_histogram(out.end_line(), *table_.histogram, kMargin);
  }

 private:
  [[nodiscard]] std::string line_of(const std::vector<std::string>& cells) const {
    std::string line;
    for (std::size_t i = 0; i < cells.size(); ++i) line += fmt::format("  {:>{}}", cells[i], widths_[i]);
    return line.erase(line.find_last_not_of(' ') + 1);
  }

  void add_label(Terminal& out, const std::string& label, std::size_t indent, Tone tone) const {
    out.pad(indent).add(label, tone);
    if (indent + printable(label).size() > label_cells_) out.end_line();
    out.pad(label_cells_ + 1);
  }

  void add_row(Terminal& out, const Row& row) const {
    add_label(out, row.label, kMargin, Tone::plain);
    out.add(line_of(row.cells));
    if (std::ranges::any_of(row.bar, [](const Segment& segment) { return segment.share > 0; }))
      add_bar(out.add("  "), row.bar, kBarCells);
    out.end_line();
    if (!row.remark.empty()) out.pad(2 * kMargin).wrap(row.remark).end_line();
  }

  const Table& table_;
  std::size_t label_cells_ = kLeastLabelCells;
  std::vector<std::size_t> widths_;
};

void add_cautions(Terminal& out, const Digest& digest, std::size_t indent) {
  for (const std::string& caution : digest.cautions)
    out.pad(indent).add("! ", Tone::wary).wrap(caution, Tone::wary).end_line();
}

}  // namespace

std::string cautions_text(const Simulation& simulation, bool colour) {
  Terminal out(colour);
  add_cautions(out, digest_of(simulation), 0);
  return out.text();
}

std::string to_text(const Simulation& simulation, bool colour) {
  const Digest digest = digest_of(simulation);
  Terminal out(colour);
  out.add(simulation.world + ": ", Tone::strong).add(digest.headline).end_line();
  for (const std::string& note : digest.notes) out.pad(kMargin).add("- ").wrap(note).end_line();
  add_cautions(out, digest, kMargin);
  const std::vector<Table>& tables = digest.chapters.front().tables;
  for (const Table& table : tables) {
    Grid(table).add_to(out);
    if (!simulation.parameter || &table != &tables.front()) continue;
    add_legend(out.pad(kMargin), digest.names);
    out.end_line();
  }
  if (simulation.parameter && !tables.empty())
    out.end_line()
        .add("--html, --markdown, --csv and --json give each value in full.", Tone::faint)
        .end_line();
  return out.text();
}

}  // namespace clew::simulation
