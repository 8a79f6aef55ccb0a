// Takes the place of worlds/formats/table.cpp, with one more format.

#include "tests/worlds/toy/maze.hpp"
#include "worlds/formats/cave/reader.hpp"
#include "worlds/formats/dungeon/reader.hpp"
#include "worlds/formats/halfstreet/reader.hpp"
#include "worlds/formats/lantern/reader.hpp"
#include "worlds/formats/linear/reader.hpp"

const std::vector<clew::Format>& clew::formats() {
  static const std::vector kTable{
      lantern::format(), halfstreet::format(), linear::celf_format(), linear::ceptre_format(),
      cave::format(),    dungeon::format(),    maze::format(),
  };
  return kTable;
}
