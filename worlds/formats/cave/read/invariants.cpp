#include "worlds/formats/cave/read/invariants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace clew::cave {
namespace {

/// The rooms that can be reached from the start if every condition is ignored, as more ways are allowed.
class RoomCensus {
 public:
  explicit RoomCensus(const Database& database)
      : database_(database), exits_(database.sites.size()), reached_(database.sites.size()) {
    // Limbo is no room, so a cave without a death is not the worse for it.
    reached_[kLimbo] = true;
    reached_[*database.site("LOC_START")] = true;
  }

  void allow(std::optional<LocationId> from, std::optional<LocationId> to) {
    if (from && to && from != kLimbo) exits_[*from].push_back(*to);
  }

  void allow_rows(Row::Then kind) {
    for (const LocationId id : database_.sites.ids()) {
      for (const Row& row : database_.sites[id].travel) {
        if (row.then == kind) allow(id, far_end(id, row));
      }
    }
  }

  /// The rooms to stand in that the ways allowed since the last call have opened.
  std::vector<std::string> spread() {
    const auto before = reached_;
    std::vector<LocationId> pending;
    for (const LocationId id : reached_.ids()) {
      if (before[id]) pending.push_back(id);
    }
    while (!pending.empty()) {
      const LocationId from = pending.back();
      pending.pop_back();
      for (const LocationId to : exits_[from]) {
        if (!reached_[to]) pending.push_back(to);
        reached_[to] = true;
      }
    }
    return ids_where(
        [&](LocationId id) { return reached_[id] && !before[id] && !database_.sites[id].is_forced(); });
  }

  [[nodiscard]] std::vector<std::string> unreached() const {
    return ids_where([&](LocationId id) { return !reached_[id]; });
  }

 private:
  [[nodiscard]] std::optional<LocationId> far_end(LocationId from, const Row& row) const {
    if (row.then == Row::Then::plover_tunnel)
      return database_.site(database_.sites[from].id == "LOC_PLOVER" ? "LOC_ALCOVE" : "LOC_PLOVER");
    if (row.then != Row::Then::troll_bridge) return row.destination;
    const Object& troll = database_.objects[*database_.object("TROLL")];
    return troll.place == from ? troll.second_place : troll.place;
  }

  template <class Test>
  [[nodiscard]] std::vector<std::string> ids_where(Test test) const {
    std::vector<std::string> ids;
    for (const LocationId id : reached_.ids()) {
      if (test(id)) ids.push_back(database_.sites[id].id);
    }
    return ids;
  }

  const Database& database_;
  IdVector<LocationId, std::vector<LocationId>> exits_;
  IdVector<LocationId, bool> reached_;
};

Invariant unconnected_rooms(const Database& database) {
  RoomCensus census(database);
  census.allow_rows(Row::Then::go);
  census.spread();
  std::vector<std::string> rest = census.unreached();
  Invariant found{.name = "rooms that the travel table alone does not connect",
                  .detail = fmt::format("{} of {}", rest.size(), database.sites.size())};
  const auto add_group = [&](std::string name, std::vector<std::string> ids) {
    for (const std::string& id : ids) std::erase(rest, id);
    if (!ids.empty()) found.groups.push_back({std::move(name), std::move(ids)});
  };
  census.allow_rows(Row::Then::plover_tunnel);
  add_group("by the tunnel", census.spread());
  census.allow_rows(Row::Then::troll_bridge);
  add_group("by the bridge", census.spread());
  if (database.object("RUG")) census.allow(database.site("LOC_CLIFF"), database.site("LOC_LEDGE"));
  add_group("by the rug", census.spread());
  add_group("the rest", rest);
  return found;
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
