#include "reports/maps/rooms/wall_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "reports/maps/layout/compass.hpp"
#include "reports/maps/views/phrases.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostFindingsListed = 48;
constexpr std::size_t kMostItemsNamed = 5;

/// "2, 5–7" of rising numbers.
std::string in_runs(const std::vector<std::size_t>& numbers) {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    runs.push_back(first == last ? fmt::to_string(numbers[first])
                                 : fmt::format("{}–{}", numbers[first], numbers[last]));
  }
  return spaced(runs, ", ");
}

std::size_t node_holding(const Map& map, const std::string& room) {
  const auto holds_it = [&](const Map::Node& node) { return std::ranges::count(node.rooms, room) > 0; };
  return static_cast<std::size_t>(std::ranges::find_if(map.nodes, holds_it) - map.nodes.begin());
}

std::vector<std::string> row_for(const Gazetteer& places, const Maze& maze, Value room,
                                 const std::vector<std::string>& columns) {
  std::vector<std::string> row(columns.size());
  row.front() = maze.keys.at(room);
  std::vector<std::string> remarks;
  if (places.world.rooms[room].region != maze.region) remarks.push_back(bare(places.names[room].name));
  for (const std::string& prize : places.contents[room].prizes) remarks.push_back(spaced({"★", prize}));
  for (const std::string& thing : places.contents[room].things) remarks.push_back(thing);
  for (const RoomWay& way : places.ways) {
    if (way.from != room || !way.to) continue;
    const bool stays = maze.keys.contains(*way.to);
    const auto column = std::find(columns.begin() + 1, columns.end(), short_word(way.word));
    if (column != columns.end()) {
      std::string& entry = row[static_cast<std::size_t>(column - columns.begin())];
      entry = spaced({entry, stays ? maze.keys.at(*way.to) : "→"}, "/");
    }
    if (!stays || column == columns.end() || !places.terms_of(way).empty())
      remarks.push_back(spaced({short_word(way.word), "→", places.name_of(*way.to), places.terms_of(way)}));
  }
  row.push_back(spaced(remarks, "; "));
  return row;
}

Map::Inset table_for(const Gazetteer& places, const Maze& maze, Budget& budget) {
  Map::Inset table{as_heading(maze.region), maze.region, {""}};
  for (const char* word : {"N", "NE", "E", "SE", "S", "SW", "W", "NW", "U", "D"}) {
    const auto is_used = [&](const RoomWay& way) {
      return way.from && way.to && maze.keys.contains(*way.from) && short_word(way.word) == word;
    };
    if (std::ranges::any_of(places.ways, is_used)) table.columns.emplace_back(word);
  }
  for (const Value room : maze.rooms) {
    budget.require();
    table.rows.push_back(row_for(places, maze, room, table.columns));
  }
  table.columns.emplace_back();
  return table;
}

}  // namespace

void add_maze_tables(const Gazetteer& places, Map& map, Budget& budget) {
  if (places.mazes.empty()) return;
  for (const Maze& maze : places.mazes) map.insets.push_back(table_for(places, maze, budget));
  std::vector<std::string> titles;
  for (const Maze& one : places.mazes)
    titles.push_back(fmt::format("{} ({})", in_quotes(one.region), counted(one.rooms.size(), "room")));
  map.folded.push_back(fmt::format("Folded: a maze is one box, with a table of its exits: {}.",
                                   some_of(titles, kMostItemsNamed)));
}

void add_findings_table(const Report& report, const Gazetteer& places, Map& map) {
  Map::Inset table{"Ways to get stuck"};
  std::map<std::size_t, std::vector<std::size_t>> numbers;
  const std::span<const Finding> traps = report.traps();
  for (std::size_t i = 0; i < std::min(traps.size(), kMostFindingsListed); ++i) {
    const Finding& finding = traps[i];
    const Finding::Fatal& move = finding.fatal.front();
    std::string what = in_quotes(move.action);
    const auto room = move.rooms.empty()
                          ? places.names.end()
                          : std::ranges::find(places.names, move.rooms.front(), &DomainValue::id);
    if (room != places.names.end()) {
      const auto value = static_cast<Value>(room - places.names.begin());
      numbers[node_holding(map, room->id)].push_back(i + 1);
      what += fmt::format(" at {}", places.name_of(value));
    }
    if (finding.fatal.size() > 1)
      what += fmt::format(", or {}", counted(finding.fatal.size() - 1, "other move"));
    const std::string loss = loss_words(finding);
    table.rows.push_back(
        {fmt::format("✖ {}", i + 1), spaced({what, loss.empty() ? finding.cause : loss}, ": ")});
  }
  if (traps.size() > kMostFindingsListed)
    table.rows.push_back({"", fmt::format("and {} more", traps.size() - kMostFindingsListed)});
  for (const auto& [box, some] : numbers) map.nodes[box].alarms.push_back(spaced({"✖", in_runs(some)}));
  if (!table.rows.empty()) map.insets.push_back(std::move(table));
}

}  // namespace clew
