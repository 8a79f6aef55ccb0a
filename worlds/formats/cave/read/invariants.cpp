#include <fmt/format.h>

#include <array>

#include "support/text.hpp"
#include "worlds/formats/cave/read/loader.hpp"

namespace clew::cave {
namespace {

constexpr std::array kWaysOn{Row::Then::go, Row::Then::plover_tunnel, Row::Then::troll_bridge};
/// One for each of those, and then two more.
constexpr std::array kCensusGroups{"", "by the tunnel", "by the bridge", "by the rug", "the rest"};
constexpr std::size_t kByRug = 3;
constexpr std::size_t kUnreached = 4;

/// For each room, the first of the census groups whose ways lead there, if every condition is ignored.
IdVector<LocationId, std::size_t> first_ways_in(const Database& database) {
  IdVector<LocationId, std::size_t> groups(database.sites.size(), kUnreached);
  // Limbo is no room, so a cave without a death is not the worse for it.
  std::vector reached{kLimbo, database.location("LOC_START")};
  for (const LocationId id : reached) groups[id] = 0;
  for (std::size_t last = 0; last < kUnreached; ++last) {
    const auto reach = [&](LocationId id) {
      if (groups[id] == kUnreached) groups[reached.emplace_back(id)] = last;
    };
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const Site& site = database.sites[reached[next]];
      for (const Row& row : site.travel) {
        if (position_in(kWaysOn, row.then).value_or(kUnreached) <= last)
          reach(database.far_end(reached[next], row));
      }
      if (last == kByRug && site.id == "LOC_CLIFF" && database.objects.find("RUG"))
        reach(database.location("LOC_LEDGE"));
    }
  }
  return groups;
}

/// A room to stand in is counted under the first special way that opens it. Forced rooms are among the rest.
Invariant unconnected_rooms(const Database& database) {
  const auto groups = first_ways_in(database);
  Invariant census{
      .name = "rooms that the travel table alone does not connect",
      .detail = fmt::format("{} of {}", std::ssize(groups) - std::ranges::count(groups, 0U), groups.size())};
  for (const char* name : kCensusGroups) census.groups.push_back({name});
  for (const LocationId id : groups.ids()) {
    const Site& site = database.sites[id];
    if (groups[id] > 0) census.groups[site.is_forced() ? kUnreached : groups[id]].ids.push_back(site.id);
  }
  std::erase_if(census.groups, [](const Invariant::Group& group) { return group.ids.empty(); });
  return census;
}

}  // namespace

std::vector<Invariant> invariants_of(const Database& database) {
  std::size_t rows = 0;
  std::size_t forced = 0;
  for (const Site& site : database.sites) {
    rows += site.travel.size();
    if (site.is_forced()) ++forced;
  }
  return {
      {"every destination exists", counted(rows, "travel rule")},
      {"every forced room forwards", counted(forced, "forced room")},
      {"every room you can stand in describes itself", counted(database.sites.size() - forced - 1, "room")},
      unconnected_rooms(database)};
}

}  // namespace clew::cave
