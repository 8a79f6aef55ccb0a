#include <fmt/format.h>

#include "reports/maps/wall/wall.hpp"

namespace clew {
namespace {

constexpr double kProseWidth = 320;
constexpr double kEntryWidth = 470;
constexpr double kCellPadding = 2;
constexpr double kTablePadding = 14;
constexpr Font kPlainFont{11};

using Node = Map::Node;
using Edge = Map::Edge;
using TableRow = std::vector<TextBlock>;

/// The last column is prose, and the others are centred.
SideTable table_of(const std::string& title, const std::vector<TableRow>& rows, std::string_view stripe,
                   const TextBlock& footer) {
  std::vector<double> widths(rows.front().size());
  for (const TableRow& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], std::ceil(row[i].size().x) + 6 * kCellPadding);
  }
  SideTable table{R"(<table border="0" cellspacing="0" cellpadding="0">)"};
  for (const double width : widths) table.size.x += width;
  const auto add_wide = [&](const TextBlock& text, std::string_view face) {
    const double height = text.size().y;
    table.markup += fmt::format(R"(<tr><td colspan="{}" height="{}"><font face="{}">{}</font></td></tr>)",
                                widths.size(), height, face, text.markup());
    table.size = {std::max(table.size.x, text.size().x), table.size.y + height};
  };
  const TextBlock gap("\u00a0", {6}, kProseWidth);
  add_wide({title, {17, ink::kLine, true, true}, kProseWidth}, kSerif);
  add_wide(gap, kSans);
  for (std::size_t number = 0; number < rows.size(); ++number) {
    double height = 0;
    for (const TextBlock& text : rows[number]) height = std::max(height, text.size().y + 2 * kCellPadding);
    table.size.y += height;
    table.markup += "<tr>";
    for (std::size_t i = 0; i < widths.size(); ++i) {
      const char* align = i + 1 == widths.size() ? "left" : "center";
      const std::string shade =
          number % 2 == 1 && !stripe.empty() ? fmt::format(R"( bgcolor="{}")", stripe) : "";
      table.markup += fmt::format(R"(<td width="{}" height="{}"{}>{}</td>)", widths[i], height, shade,
                                  rows[number][i].markup(align, widths[i] - 6 * kCellPadding));
    }
    table.markup += "</tr>";
  }
  if (!footer.empty()) {
    add_wide(gap, kSans);
    add_wide(footer, kSans);
  }
  table.markup += "</table>";
  table.size = table.size + Point{2 * kTablePadding, 2 * kTablePadding};
  return table;
}

}  // namespace

SideTable legend_of(const Map& map) {
  std::vector<TableRow> rows;
  const auto explain = [&](bool occurs, std::string_view look, std::string_view colour,
                           std::string_view meaning) {
    if (occurs) rows.push_back({{look, {11, colour, true}, kProseWidth}, {meaning, kPlainFont, kProseWidth}});
  };
  const auto has_note = [&](Strings Node::*notes, std::string_view sign) {
    return std::ranges::any_of(map.nodes, [&](const Node& node) {
      return std::ranges::any_of(
          node.*notes, [&](const std::string& note) { return note.find(sign) != std::string::npos; });
    });
  };
  const auto has_edge = [&](const auto& test) { return std::ranges::any_of(map.edges, test); };
  explain(true, "━━━━", ink::kLine,
          "A passage. It leaves each room by the compass, unless a word at that end says otherwise.");
  explain(has_edge([](const Edge& edge) { return !edge.is_level; }), "╍╍╍╍", ink::kLine,
          "One that goes up (U) or down (D)");
  explain(map.has(Edge::Kind::one_way), "━━━►", ink::kLine, "One way only");
  explain(has_edge([](const Edge& edge) { return edge.is_locked; }), "━╋━━", ink::kTerms,
          "Barred from this end, unless the words beside it hold");
  explain(has_edge([](const Edge& edge) { return !edge.label.empty() && edge.label.back().ends_with('%'); }),
          "50%", ink::kTerms, "The chance that the move leads this way");
  explain(map.has(Edge::Kind::fatal), "━━━►", ink::kAlarm,
          "Thick and red: going toward the head can leave the player stuck");
  explain(has_note(&Node::subgoals, "★"), "★", ink::kSubgoal, "A " + map.key.subgoal + ", where it starts");
  explain(has_note(&Node::subgoals, "★ ("), "★ ( )", ink::kSubgoal, "One that only turns up there later");
  explain(has_note(&Node::subgoals, "⌂"), "⌂", ink::kSubgoal,
          "Where " + map.key.subgoal + "s must be brought");
  explain(has_note(&Node::shortcuts, "→"), "word →", ink::kShortcut,
          "A way that has no line, and where it leads");
  explain(has_note(&Node::shortcuts, "»"), "» word", ink::kShortcut,
          "A shortcut to the room that has the same word after ◎");
  explain(has_note(&Node::shortcuts, "◎"), "◎ word", ink::kShortcut, "What brings the player here from afar");
  explain(has_note(&Node::dangers, "†"), "†", ink::kAlarm, map.key.danger);
  explain(has_note(&Node::alarms, "✖"), "✖ 1", ink::kAlarm,
          "Where a way to get stuck first opens; the table tells it");
  explain(map.has(Node::Kind::unreached), "┈┈┈┈", ink::kFaint,
          "Dotted: no move that was checked leads there");
  explain(has_note(&Node::lines, "% stuck"), "% stuck", ink::kLine,
          "The share of a room's states in which the player is stuck");
  TextBlock footer;
  for (const std::string& note : map.folded)
    footer.add(note, {10, ink::kLine, false, true}, kProseWidth + 50);
  return table_of("Legend", rows, "", footer);
}

SideTable side_table_of(const Map::Inset& inset, std::string_view stripe) {
  std::vector<TableRow> rows;
  if (!inset.columns.empty()) rows.emplace_back();
  for (const std::string& column : inset.columns)
    rows.back().emplace_back(column, Font{11, ink::kLine, true}, kProseWidth);
  for (const Strings& entries : inset.rows) {
    TableRow& row = rows.emplace_back();
    for (const std::string& entry : entries) {
      const Font key{11, inset.region.empty() ? ink::kAlarm : ink::kLine, true};
      const Font font = entry.find("★") != std::string::npos ? Font{11, ink::kSubgoal, true} : kPlainFont;
      row.emplace_back(entry, row.empty() ? key : font, kEntryWidth);
    }
  }
  const char* how_to_read =
      "A row is a room, and says where each way leads. Ways that lead to no further room are blank.";
  const TextBlock footer(inset.region.empty() ? "" : how_to_read, {9, ink::kLine, false, true}, kProseWidth);
  return table_of(inset.title, rows, stripe, footer);
}

}  // namespace clew
