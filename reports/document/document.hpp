#pragma once

// What clew has to say, worded but not laid out, and the writers that lay it out. Every string in a document
// is plain text, which each writer escapes in its own way. A terminal leaves out whatever `is_minor`.

#include <map>
#include <variant>

#include "checker/report.hpp"
#include "reports/lists.hpp"
#include "reports/simulation/simulation.hpp"
#include "reports/terminal.hpp"

namespace clew::document {

/// Sentences, one under another, and perhaps a label beside the first.
struct List {
  enum class Mark { none, dash, number, caution };
  /// Which part of a long list a terminal leaves out.
  enum class Cut { none, middle, end };

  std::string label;
  std::vector<Remark> items;
  Mark mark = Mark::none;
  Tone tone = Tone::plain;
  Cut cut = Cut::none;
  bool is_minor = false;
  Tone label_tone = Tone::strong;
  std::size_t column = 15;  ///< Where a terminal starts the items beside a label.
};

[[nodiscard]] inline List list_of(const Strings& sentences, List::Mark mark = List::Mark::none) {
  return {"", mapped(sentences, [](const std::string& text) { return Remark{text}; }), mark};
}

struct Section {
  std::string title;
  std::vector<List> lists;  ///< All have a label, or none has.
  std::string aside;        ///< What follows the title.
};

struct Paragraph {
  std::string text;
  Tone tone = Tone::plain;
};

struct Route {
  std::string title;
  std::span<const std::string> moves;
  bool is_open = false;  ///< On a page, if it is short.
};

struct Finding {
  std::string name;  ///< "Finding 2"
  std::string headline;
  Tone tone = Tone::bad;
  Location location;
  std::span<const std::string> trace;          ///< Empty for a root cause.
  std::span<const clew::Finding::Step> steps;  ///< One for each move, or none.
  std::vector<List> details;

  /// The rest is for a code scanner, which shows a few sentences at a line.
  std::string rule;
  bool is_error = true;
  std::string identity;  ///< It outlasts edits elsewhere in the world.
  std::string summary;
  std::optional<std::string> fix;
  std::span<const Remark> why;
  std::vector<Remark> other_places;
};

struct Findings {
  std::vector<Finding> items;
  std::string noun;
  std::size_t most_in_terminal = 0;
};

/// Each has a colour and a character of its own. The first four are the results of a simulation.
enum class Ink { won, lost, stuck, unfinished, plain };

struct Segment {
  double share = 0;  ///< Of a full bar.
  Ink ink = Ink::plain;
};

using Bar = std::vector<Segment>;
using Legend = std::vector<std::pair<Ink, std::string>>;

struct ErrorBar {
  std::optional<double> centre;
  std::optional<simulation::Range> interval;
  std::optional<simulation::Range> unpaired;
};

struct Histogram {
  struct Bin {
    std::string label;
    std::string least;  ///< For the axis.
    std::string figure;
    Bar bar;
  };

  std::vector<Bin> bins;
  Legend legend;
  bool has_tail = false;  ///< The last bin is wider than the rest.
  bool is_minor = false;
};

struct Row {
  std::string label;
  Strings cells;
  Bar bar;
  Location location;
  std::string remark;
  std::optional<ErrorBar> change;
  bool is_minor = false;
};

struct Table {
  std::string title;
  Strings headings;  ///< One for each cell of a row.
  std::vector<Row> rows;
  std::string left_out;  ///< What a terminal says in place of the minor rows.
  Strings notes;
  Legend legend;
  std::optional<Histogram> histogram;
  bool has_fixed_columns = false;  ///< In a terminal, it lines up with other such tables, and has no bars.
};

/// A count for each number from 0, drawn as columns.
struct Series {
  std::string title;
  std::string aside;
  std::span<const std::uint64_t> counts;

  /// The greatest count that falls in one of `columns`.
  [[nodiscard]] std::uint64_t peak_in(std::size_t column, std::size_t columns) const {
    const std::size_t first = column * counts.size() / columns;
    return std::ranges::max(
        counts.subspan(first, std::max((column + 1) * counts.size() / columns, first + 1) - first));
  }
};

/// A unified diff.
struct Patch {
  std::string_view text;
};

/// Maps that Graphviz has laid out. Their SVG is the only markup in a document.
struct Pictures {
  std::vector<std::pair<std::string, std::string>> svgs;  ///< Each after the name of its view.
  std::string note;                                       ///< A sentence on why some are missing.
  std::map<std::string, std::size_t> boxes;               ///< By a room's id: its node in the map of rooms.
};

using Checks = std::span<const Check>;
using Messages = std::span<const Diagnostic>;

struct Block {
  std::variant<Section, Paragraph, Checks, Route, Findings, Messages, Table, Series, Patch, Pictures> content;
  bool is_minor = false;
};

struct Chapter {
  std::string title;
  std::vector<Block> blocks;
  bool is_open = false;  ///< On a page.
};

/// A figure that a page shows in large type.
struct Tile {
  Ink ink = Ink::plain;
  std::string name;
  std::string figure;
  std::string detail;
};

/// It refers to the traces, checks and diagnostics of what it was made from, which must outlive it.
struct Document {
  std::string world;
  std::string title;
  /// The headline, as in "softlock" " after 2 moves" "it can be won, but...". A simulation has only the last.
  std::string label;
  std::string qualifier;
  std::string meaning;
  Tone tone = Tone::plain;
  std::vector<Tile> tiles;
  std::vector<List> notes;
  std::vector<Block> blocks;
  std::vector<Chapter> chapters;  ///< All are minor.

  /// The rest is for a CI.
  Verdict verdict = Verdict::invalid;
  int exit_code = 0;
  std::optional<std::string> stopped_by;
  double seconds = 0;

  /// The first block of this kind, or an empty one.
  template <class Content>
  [[nodiscard]] const Content& first() const {
    static const Content kNone{};
    for (const Block& block : blocks) {
      if (const auto* content = std::get_if<Content>(&block.content)) return *content;
    }
    return kNone;
  }
};

/// It leaves errors out, since those go to another stream.
[[nodiscard]] std::string as_text(const Document& document, bool colour);
/// One page that needs no other file and no network.
[[nodiscard]] std::string as_html(std::span<const Document> documents);
/// SARIF 2.1.0, within the limits past which GitHub refuses an upload. A world whose exit code is not 0
/// always has a result that is an error.
[[nodiscard]] std::string as_sarif(std::span<const Document> documents, std::string_view version);
/// JUnit XML: a suite for each world, with a case for each check and one for the verdict.
[[nodiscard]] std::string as_junit(std::span<const Document> documents);
/// The headline, the notes and the tables. `opening` goes before the title.
[[nodiscard]] std::string as_markdown(const Document& document, std::string_view opening);

/// Parts of as_text(). The first gives what `out` holds, and then the blocks.
[[nodiscard]] std::string text_after(Terminal out, const std::vector<Block>& blocks);
void add_list(Terminal& out, const List& list, std::size_t indent = 2);
void add_histogram(Terminal& out, const Histogram& histogram, std::size_t indent);
[[nodiscard]] std::string errors_text(Messages diagnostics, bool colour);

/// Words that the text and the page share.
[[nodiscard]] std::pair<const char*, Tone> outcome_of(const Check& check);
/// Says where those past the first `shown` are.
[[nodiscard]] Paragraph rest_of(const Findings& findings, std::size_t shown);
/// A long path loses its middle, and says that the rest is in `rest_is_in`.
[[nodiscard]] std::string in_a_row(std::span<const std::string> path, std::size_t most,
                                   std::string_view rest_is_in);

}  // namespace clew::document
