#include "engine/transform/merging.hpp"

#include <algorithm>
#include <map>

#include "graph/components.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

using Rules = std::vector<const Rule*>;

/// By the variable that they write.
IdVector<VariableId, Rules> free_rules(const FlatTask& flat, Effort& effort) {
  IdVector<VariableId, Rules> free(flat.possible.size());
  for (const Rule& rule : flat.rules) {
    effort.spend(1);
    const VariableId own = rule.writes.front().variable;
    const auto is_own = [&](const Bound& bound) {
      return bound.variable == own || bound.variable == flat.room;
    };
    if (rule.writes.size() == 1 && std::ranges::all_of(rule.guard, is_own) && !flat.can_end(rule))
      free[own].push_back(&rule);
  }
  return free;
}

/// For each value, a number that it shares with those that `rules` join to it both ways.
std::vector<std::size_t> joined_by(const FlatTask& flat, VariableId variable, const Rules& rules,
                                   Effort& effort) {
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  for (const Rule* rule : rules) {
    for (const Value from : flat.allowed(rule->guard, variable))
      edges.emplace_back(from, rule->writes.front().value);
  }
  effort.spend(edges.size() + flat.possible[variable].back());
  return components(flat.possible[variable].back() + 1, edges);
}

/// Gives the values of each group that have no other stand-in yet the least of them. Returns how many got
/// another.
std::size_t merge_groups(Reduction& reduction, VariableId variable, const std::vector<std::size_t>& groups) {
  Values stand_ins = reduction.stand_ins[variable];
  if (stand_ins.empty()) stand_ins = values_between(0, static_cast<Value>(groups.size()));
  std::vector<bool> is_taken(groups.size());
  for (const Value value : reduction.flat.possible[variable]) {
    if (stand_ins[value] != value) is_taken[value] = is_taken[stand_ins[value]] = true;
  }
  std::map<std::size_t, Value> firsts;
  std::size_t merged = 0;
  for (const Value value : reduction.flat.possible[variable]) {
    if (is_taken[value]) continue;
    stand_ins[value] = firsts.try_emplace(groups[value], value).first->second;
    if (stand_ins[value] != value) ++merged;
  }
  if (merged > 0) reduction.stand_ins[variable] = std::move(stand_ins);
  return merged;
}

/// This and merge_values() return how many got another stand-in.
std::size_t merge_rooms(Reduction& reduction, Rules walks, Effort& effort) {
  const FlatTask& flat = reduction.flat;
  // A move that ends the game on entering a room reaches that room, but not the rest of its zone.
  std::vector<bool> may_end_in(flat.room_limit());
  for (const Rule& rule : flat.rules) {
    if (const auto to = flat.destination(rule); to && flat.can_end(rule)) may_end_in[*to] = true;
  }
  std::erase_if(walks, [&](const Rule* rule) { return may_end_in[rule->writes.front().value]; });
  const std::size_t merged = merge_groups(reduction, *flat.room, joined_by(flat, *flat.room, walks, effort));
  if (merged == 0) return 0;
  for (const Rule* walk : walks) reduction.undoable.push_back(*walk);
  return merged;
}

std::size_t merge_values(Reduction& reduction, VariableId variable, const Rules& free, const Rules& readers,
                         Effort& effort) {
  const FlatTask& flat = reduction.flat;
  const auto zone_of = [&](Value room) { return flat.room ? reduction.stand_in(*flat.room, room) : 0; };
  std::map<Value, Rules> by_zone;
  for (const Rule* rule : free) {
    for (const Value room : flat.rooms_of(rule->guard)) {
      Rules& rules = by_zone[zone_of(room)];
      if (rules.empty() || rules.back() != rule) rules.push_back(rule);
    }
  }
  std::size_t merged = 0;
  for (const auto& [zone, rules] : by_zone) {
    std::vector<std::size_t> groups = joined_by(flat, variable, rules, effort);
    std::size_t next_group = groups.size();
    for (const Rule* reader : readers) {
      effort.spend(1);
      const auto is_inside = [&, here = zone](Value room) { return zone_of(room) == here; };
      if (std::ranges::all_of(flat.rooms_of(reader->guard), is_inside)) continue;
      std::map<std::size_t, std::size_t> halves;
      for (const Value value : flat.allowed(reader->guard, variable))
        groups[value] = halves.try_emplace(groups[value], next_group + halves.size()).first->second;
      next_group += halves.size();
    }
    merged += merge_groups(reduction, variable, groups);
  }
  if (merged == 0) return 0;
  for (const Rule* rule : free) reduction.undoable.push_back(*rule);
  return merged;
}

}  // namespace

Reduction merge_undoable(Reduction reduction, Effort& effort) {
  FlatTask& flat = reduction.flat;
  // If the game is over at once, the player reaches no other room of the zone.
  if (!flat.is_playing(flat.start)) return reduction;
  const IdVector<VariableId, Rules> free = free_rules(flat, effort);
  IdVector<VariableId, Rules> readers(flat.possible.size());
  for (const Rule& rule : flat.rules) {
    for (const Bound& bound : rule.guard) readers[bound.variable].push_back(&rule);
  }
  const std::size_t rooms = flat.room ? merge_rooms(reduction, free[*flat.room], effort) : 0;
  std::size_t values = 0;
  for (const VariableId id : flat.possible.ids()) {
    if (id != flat.room) values += merge_values(reduction, id, free[id], readers[id], effort);
  }
  if (reduction.undoable.empty()) return reduction;
  // A rule goes if it only ever moves between values with one stand-in.
  std::erase_if(flat.rules, [&](const Rule& rule) {
    return std::ranges::all_of(rule.writes, [&](const Write& one) {
      return reduction.stand_ins_of(one.variable, flat.allowed(rule.guard, one.variable)) ==
             Values{reduction.stand_in(one.variable, one.value)};
    });
  });
  reduction.notes.push_back({"merging", "joins " + counted(rooms, "room") + " and " +
                                            counted(values, "other value") + " to others"});
  return reduction;
}

std::optional<Write> write_of_every_walk(const FlatTask& flat) {
  std::optional<std::vector<Write>> common;
  for (const Rule& rule : flat.rules) {
    if (!flat.destination(rule)) continue;
    if (!common) common = rule.writes;
    std::erase_if(*common, [&](const Write& one) {
      return one.variable == flat.room || (written(rule, one.variable) != one.value &&
                                           flat.allowed(rule.guard, one.variable) != Values{one.value});
    });
    if (common->empty()) return std::nullopt;
  }
  // If an ending asked about it, a walk would not be free.
  const auto is_asked = [&](const Cube& cube) {
    return std::ranges::count(cube, common->front().variable, &Bound::variable) > 0;
  };
  return common && std::ranges::none_of(flat.playing, is_asked) ? std::optional(common->front())
                                                                : std::nullopt;
}

std::vector<Values> zones_of(const FlatTask& flat, Effort& effort) {
  if (!flat.room) return {};
  Reduction reduction(flat);
  if (const auto common = write_of_every_walk(flat)) {
    for (Rule& rule : reduction.flat.rules) {
      if (flat.destination(rule))
        std::erase_if(rule.writes, [&](const Write& one) { return one.variable == common->variable; });
    }
  }
  if (flat.is_playing(flat.start))
    merge_rooms(reduction, free_rules(reduction.flat, effort)[*flat.room], effort);
  std::map<Value, Values> by_first;
  for (const Value room : flat.possible[*flat.room])
    by_first[reduction.stand_in(*flat.room, room)].push_back(room);
  std::vector<Values> zones;
  for (auto& [first, rooms] : by_first) zones.push_back(std::move(rooms));
  return zones;
}

}  // namespace clew
