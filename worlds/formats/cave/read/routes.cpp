#include <fmt/format.h>

#include <array>

#include "support/text.hpp"
#include "worlds/formats/cave/read/loader.hpp"

namespace clew::cave {
namespace {

// Each way through a run of forced rooms is an outcome of every move that enters it.
constexpr std::size_t kMostForcedWays = 64;
constexpr std::array kWaysOn{Row::Then::go, Row::Then::plover_tunnel, Row::Then::troll_bridge};
/// One for each of those, and then two more.
constexpr std::array kCensusGroups{"", "by the tunnel", "by the bridge", "by the rug", "the rest"};
constexpr std::size_t kByRug = 3;
constexpr std::size_t kUnreached = 4;

bool may_pass_on(const Row& row) {
  return (row.when != Row::When::always && row.when != Row::When::no_dwarves) ||
         row.then == Row::Then::drop_emerald;
}

class RouteChecker {
 public:
  RouteChecker(const Database& database, const Garbled& garbled, DiagnosticLog& log)
      : database_(database), garbled_(garbled), log_(log), ways_(database.sites.size()) {}

  void run(Span section) {
    if (database_.sites.find("LOC_NOWHERE") != kLimbo) {
      return log_.error(section, "missing-room", "the first location must be LOC_NOWHERE",
                        "it is where the dead go, and needs no description");
    }
    if (const Site& limbo = database_.sites[kLimbo]; !limbo.travel.empty())
      log_.error(limbo.travel.front().source, "bad-travel", "no travel may lead out of LOC_NOWHERE");
    require_room("LOC_START", section, "where the game begins");
    require_room("LOC_BUILDING", section, "where treasures are brought");
    for (const LocationId id : database_.sites.ids()) {
      if (id != kLimbo && !garbled_[id]) check_site(id);
    }
  }

 private:
  void require_room(std::string_view id, Span at, std::string_view purpose) {
    const auto found = database_.sites.find(id);
    if (!found) {
      log_.error(at, "missing-room", fmt::format("there is no {}, {}", id, purpose));
    } else if (!garbled_[*found] && database_.sites[*found].is_forced()) {
      log_.error(database_.sites[*found].travel.front().source, "bad-travel",
                 fmt::format("{}, {}, must not be a forced room", id, purpose),
                 "give its first travel rule some verbs");
    }
  }

  void check_site(LocationId id) {
    const Site& site = database_.sites[id];
    if (site.is_forced()) {
      ways_through(id);
    } else if (trimmed(site.long_text).empty()) {
      log_.error(
          site.source, "no-description",
          fmt::format("the player can stand in {}, but it has no long description", in_quotes(site.id)));
    }
    for (const Row& row : site.travel) check_special(id, row);
    if (!site.travel.empty() && may_pass_on(site.travel.back())) {
      log_.error(site.travel.back().source, "no-fallback",
                 "this travel rule may pass on to the next, but it is the last",
                 "add a rule after it, with no 'cond', for what happens then");
    }
  }

  void check_special(LocationId id, const Row& row) {
    if (row.then == Row::Then::plover_tunnel) {
      require_room("LOC_ALCOVE", row.source, "one end of the plover tunnel");
      require_room("LOC_PLOVER", row.source, "one end of the plover tunnel");
    } else if (row.then == Row::Then::drop_emerald && !database_.objects.find("EMERALD")) {
      log_.error(row.source, "unknown-object", "special move 2 drops EMERALD, which is not an object");
    } else if (row.then == Row::Then::troll_bridge && !bridges(id, database_.far_end(id, row))) {
      log_.error(row.source, "bad-travel",
                 "special move 3 crosses between the two locations of TROLL, and this is not one of two",
                 "give TROLL this room and another that the player can stand in");
    }
  }

  [[nodiscard]] bool bridges(LocationId id, LocationId other) const {
    return database_.objects.named("TROLL").starts_at(id) && other != id && other != kLimbo &&
           (garbled_[other] || !database_.sites[other].is_forced());
  }

  /// After an error it gives 1, so that the rooms that lead here draw none.
  std::size_t ways_through(LocationId id) {
    const Site& site = database_.sites[id];
    if (id == kLimbo || garbled_[id] || !site.is_forced()) return 1;
    if (ways_[id] > 0) return ways_[id];
    trail_.push_back(id);
    std::size_t ways = 0;
    for (std::size_t i = 0; i < site.travel.size() && (i == 0 || may_pass_on(site.travel[i - 1])); ++i) {
      if (i == 0 || site.travel[i].gist() != site.travel[i - 1].gist()) ways += ways_by(site, site.travel[i]);
    }
    trail_.pop_back();
    if (ways > kMostForcedWays) {
      log_.error(site.source, "too-large",
                 fmt::format("there may be at most {} ways on from a forced room", kMostForcedWays));
      ways = 1;
    }
    return ways_[id] = ways;
  }

  std::size_t ways_by(const Site& site, const Row& row) {
    if (row.then != Row::Then::go) {
      log_.error(row.source, "no-forwarding",
                 in_quotes(site.id) + " is a forced room, but this rule leads nowhere",
                 "make it a 'goto', or give the room's first rule some verbs");
      return 1;
    }
    const auto again = std::ranges::find(trail_, row.destination);
    if (again == trail_.end()) return ways_through(row.destination);
    std::vector<std::string> circle;
    for (auto room = again; room != trail_.end(); ++room)
      circle.push_back(in_quotes(database_.sites[*room].id));
    log_.error(row.source, "forced-circle", "forced travel goes in a circle, through " + some_of(circle, 5),
               "make one of the rules lead to a room that the player can stand in");
    return 1;
  }

  const Database& database_;
  const Garbled& garbled_;
  DiagnosticLog& log_;
  IdVector<LocationId, std::size_t> ways_;
  std::vector<LocationId> trail_;
};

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

void check_routes(const Database& database, const Garbled& garbled, Span section, DiagnosticLog& log) {
  RouteChecker(database, garbled, log).run(section);
}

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
