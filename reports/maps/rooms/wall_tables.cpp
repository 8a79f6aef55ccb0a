#include <fmt/format.h>

#include "reports/maps/rooms/room_index.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostFindingsListed = 48;
constexpr std::size_t kMostItemsNamed = 5;

/// "2, 5–7" of rising numbers.
std::string in_runs(const std::vector<std::size_t>& numbers) {
  Strings runs;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    runs.push_back(first == last ? fmt::to_string(numbers[first])
                                 : fmt::format("{}–{}", numbers[first], numbers[last]));
  }
  return spaced(runs, ", ");
}

Strings row_for(const RoomIndex& places, const Maze& maze, Value room, const Strings& columns) {
  Strings row(columns.size());
  row.front() = maze.keys.at(room);
  Strings remarks;
  if (places.world.rooms[room].region != maze.region) remarks.push_back(bare(places.names[room].name));
  for (const std::string& name : places.contents[room].subgoals) remarks.push_back(spaced({"★", name}));
  append_all(remarks, places.contents[room].things);
  for (const RoomWay& way : places.ways) {
    if (way.from != room || !way.to) continue;
    const bool stays = maze.keys.contains(*way.to);
    const auto column = std::find(columns.begin() + 1, columns.end(), short_word(way.word));
    if (column != columns.end()) {
      std::string& entry = row[static_cast<std::size_t>(column - columns.begin())];
      entry = spaced({entry, stays ? maze.keys.at(*way.to) : "→"}, "/");
    }
    if (!stays || column == columns.end() || !way.terms.empty())
      remarks.push_back(spaced({short_word(way.word), "→", places.name_of(*way.to), way.terms}));
  }
  row.push_back(spaced(remarks, "; "));
  return row;
}

Map::Inset table_for(const RoomIndex& places, const Maze& maze, Budget& budget) {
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

void add_maze_tables(const RoomIndex& places, Map& map, Budget& budget) {
  Strings titles;
  for (const Maze& maze : places.mazes) {
    map.insets.push_back(table_for(places, maze, budget));
    titles.push_back(in_quotes(maze.region) + ' ' + in_brackets(counted(maze.rooms.size(), "room")));
  }
  if (titles.empty()) return;
  map.folded.push_back(
      "Folded: a maze is one box, with a table of its exits: " + some_of(titles, kMostItemsNamed) + '.');
}

void add_findings_table(const Report& report, const RoomIndex& places, Map& map) {
  Map::Inset table{"Ways to get stuck"};
  std::map<std::size_t, std::vector<std::size_t>> numbers;
  const std::span<const Finding> traps = report.traps();
  for (std::size_t i = 0; i < std::min(traps.size(), kMostFindingsListed); ++i) {
    const Finding& finding = traps[i];
    const Finding::Fatal& move = finding.fatal.front();
    std::string what = in_quotes(move.action);
    const auto is_its_room = [&](const DomainValue& room) {
      return !move.rooms.empty() && room.id == move.rooms.front();
    };
    if (const std::size_t room = position_of(places.names, is_its_room); room < places.names.size()) {
      const auto holds_it = [&](const Map::Node& node) {
        return std::ranges::count(node.rooms, move.rooms.front()) > 0;
      };
      numbers[position_of(map.nodes, holds_it)].push_back(i + 1);
      what += " at " + places.name_of(static_cast<Value>(room));
    }
    if (finding.fatal.size() > 1) what += ", or " + counted(finding.fatal.size() - 1, "other move");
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
