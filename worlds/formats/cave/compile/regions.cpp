#include <fmt/format.h>

#include <array>

#include "support/text.hpp"
#include "worlds/formats/cave/compile/naming.hpp"

namespace clew::cave {
namespace {

constexpr std::size_t kFewestRoomsInAMaze = 3;

struct Landmark {
  std::string_view region;
  std::string_view sites;
};

/// Of two that are equally near a room, the earlier has it.
constexpr auto kLandmarks = std::to_array<Landmark>({
    {"upper cave", "BELOWGRATE PITTOP DEBRIS"},
    {"misty halls", "MISTHALL WESTBANK LONGEAST"},
    {"Mountain King's halls", "KINGHALL Y2 JUMBLE"},
    {"dusty passages", "BROKEN DUSTY"},
    {"shell caves", "SHELLROOM"},
    {"heart of the cave", "BEDQUILT COMPLEX SWISSCHEESE WESTEND TALL"},
    {"dragon's canyons", "SECRET1 SECRET3"},
    {"giant's quarters", "NARROW INCLINE"},
    {"oriental caverns", "ORIENTAL LOWROOM PLOVER"},
    {"beyond the troll bridge", "NECHASM"},
    {"beyond the reservoir", "RESBOTTOM"},
    {"ogre's lair", "DEADEND13"},
    {"repository", "NE"},
});

/// Its last word, which is the same for all the rooms of a maze, however the rest is shuffled.
std::string maze_key(const Site& site) {
  const std::string text = as_typed(site.long_text);
  if (text.find(" maze ") == std::string::npos) return "";
  const std::string last = text.substr(text.rfind(' ') + 1);
  return last.substr(0, last.find_first_of(".!"));
}

}  // namespace

IdVector<LocationId, std::string> regions_of(const Database& database) {
  IdVector<LocationId, std::string> regions(database.sites.size());
  std::map<std::string, std::size_t> twins;
  for (const Site& site : database.sites) ++twins[maze_key(site)];
  for (const LocationId id : database.sites.ids()) {
    const Site& site = database.sites[id];
    const std::string key = maze_key(site);
    if (site.is_outside()) regions[id] = site.is_forest ? "forest" : "surface";
    if (!key.empty() && twins[key] >= kFewestRoomsInAMaze) regions[id] = fmt::format("maze, all {}", key);
  }
  std::vector<LocationId> met;
  const auto meet = [&](LocationId id, std::string_view region) {
    if (id != kLimbo && regions[id].empty()) regions[met.emplace_back(id)] = region;
  };
  for (const Landmark& landmark : kLandmarks) {
    for (const std::string& name : split(landmark.sites, ' '))
      meet(database.location("LOC_" + name), landmark.region);
  }
  for (std::size_t next = 0; next < met.size(); ++next) {
    for (const Row& row : database.sites[met[next]].travel) {
      if (row.then == Row::Then::go) meet(row.destination, regions[met[next]]);
    }
  }
  return regions;
}

}  // namespace clew::cave
