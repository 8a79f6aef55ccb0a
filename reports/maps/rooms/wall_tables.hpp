#pragma once

#include "reports/maps/rooms/room_index.hpp"
#include "checker/report.hpp"

namespace clew {

/// A table for each maze, with a row for each room and a column for each bearing.
void add_maze_tables(const Gazetteer& places, Map& map, Budget& budget);
/// Tells the findings in a table, and marks each in the room where it soonest goes wrong.
void add_findings_table(const Report& report, const Gazetteer& places, Map& map);

}  // namespace clew
