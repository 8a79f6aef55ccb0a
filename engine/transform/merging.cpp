#include "engine/transform/merging.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "graph/components.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

class Merger {
 public:
  Merger(Reduction& reduction, Effort& effort)
      : reduction_(reduction), flat_(reduction.flat), effort_(effort) {}

  void run(bool rooms_only) {
    // If the game is over at once, the player reaches no other room of the zone.
    if (!flat_.is_playing(flat_.start)) return;
    IdVector<VariableId, std::vector<const Rule*>> free(flat_.possible.size());
    IdVector<VariableId, std::vector<const Rule*>> readers(flat_.possible.size());
    for (const Rule& rule : flat_.rules) {
      effort_.spend(1);
      if (is_free(rule)) free[rule.writes.front().variable].push_back(&rule);
      for (const Bound& bound : rule.guard) readers[bound.variable].push_back(&rule);
    }
    if (flat_.room) merge_rooms(free[*flat_.room]);
    for (const VariableId variable : flat_.possible.ids()) {
      if (variable != flat_.room && !rooms_only) merge_values(variable, free[variable], readers[variable]);
    }
    if (reduction_.undoable.empty() || rooms_only) return;
    std::erase_if(flat_.rules, [&](const Rule& rule) { return is_idle(rule); });
    reduction_.notes.push_back(
        {"merging", fmt::format("joins {} and {} to others", counted(rooms_merged_, "room"),
                                counted(values_merged_, "other value"))});
  }

 private:
  [[nodiscard]] bool is_free(const Rule& rule) const {
    const auto is_own = [&](const Bound& bound) {
      return bound.variable == rule.writes.front().variable || bound.variable == flat_.room;
    };
    return rule.writes.size() == 1 && std::ranges::all_of(rule.guard, is_own) && !flat_.can_end(rule);
  }

  /// Whether it only ever moves between values with one stand-in.
  [[nodiscard]] bool is_idle(const Rule& rule) const {
    return std::ranges::all_of(rule.writes, [&](const Write& one) {
      return reduction_.stand_ins_of(one.variable, flat_.allowed(rule.guard, one.variable)) ==
             Values{reduction_.stand_in(one.variable, one.value)};
    });
  }

  [[nodiscard]] Value zone_of(Value room) const {
    return flat_.room ? reduction_.stand_in(*flat_.room, room) : 0;
  }

  /// For each value, a number that it shares with those that `rules` join to it both ways.
  std::vector<std::size_t> joined_by(VariableId variable, const std::vector<const Rule*>& rules) {
    std::vector<std::pair<std::size_t, std::size_t>> edges;
    for (const Rule* rule : rules) {
      for (const Value from : flat_.allowed(rule->guard, variable))
        edges.emplace_back(from, rule->writes.front().value);
    }
    effort_.spend(edges.size() + flat_.possible[variable].back());
    return components(flat_.possible[variable].back() + 1, edges);
  }

  /// Gives the values of each group that have no other stand-in yet the least of them. Returns how many
  /// got another.
  std::size_t merge(VariableId variable, const std::vector<std::size_t>& groups) {
    std::vector<Value> stand_ins = reduction_.stand_ins[variable];
    if (stand_ins.empty()) {
      stand_ins.resize(groups.size());
      std::iota(stand_ins.begin(), stand_ins.end(), 0);
    }
    std::vector<bool> is_taken(groups.size());
    for (const Value value : flat_.possible[variable]) {
      if (stand_ins[value] != value) is_taken[value] = is_taken[stand_ins[value]] = true;
    }
    std::map<std::size_t, Value> firsts;
    std::size_t merged = 0;
    for (const Value value : flat_.possible[variable]) {
      if (is_taken[value]) continue;
      stand_ins[value] = firsts.try_emplace(groups[value], value).first->second;
      if (stand_ins[value] != value) ++merged;
    }
    if (merged > 0) reduction_.stand_ins[variable] = std::move(stand_ins);
    return merged;
  }

  void keep_undoable(const std::vector<const Rule*>& rules) {
    for (const Rule* rule : rules) reduction_.undoable.push_back(*rule);
  }

  void merge_rooms(std::vector<const Rule*> walks) {
    // A move that ends the game on entering a room reaches that room, but not the rest of its zone.
    std::vector<bool> may_end_in(flat_.room_limit());
    for (const Rule& rule : flat_.rules) {
      if (const auto to = flat_.destination(rule); to && flat_.can_end(rule)) may_end_in[*to] = true;
    }
    std::erase_if(walks, [&](const Rule* rule) { return may_end_in[rule->writes.front().value]; });
    rooms_merged_ = merge(*flat_.room, joined_by(*flat_.room, walks));
    if (rooms_merged_ > 0) keep_undoable(walks);
  }

  void merge_values(VariableId variable, const std::vector<const Rule*>& free,
                    const std::vector<const Rule*>& readers) {
    std::map<Value, std::vector<const Rule*>> by_zone;
    for (const Rule* rule : free) {
      for (const Value room : flat_.rooms_of(rule->guard)) {
        std::vector<const Rule*>& rules = by_zone[zone_of(room)];
        if (rules.empty() || rules.back() != rule) rules.push_back(rule);
      }
    }
    const std::size_t before = values_merged_;
    for (const auto& [zone, rules] : by_zone) {
      std::vector<std::size_t> groups = joined_by(variable, rules);
      std::size_t next_group = groups.size();
      for (const Rule* reader : readers) {
        effort_.spend(1);
        const auto is_inside = [&, here = zone](Value room) { return zone_of(room) == here; };
        if (std::ranges::all_of(flat_.rooms_of(reader->guard), is_inside)) continue;
        std::map<std::size_t, std::size_t> halves;
        for (const Value value : flat_.allowed(reader->guard, variable)) {
          groups[value] = halves.try_emplace(groups[value], next_group + halves.size()).first->second;
        }
        next_group += halves.size();
      }
      values_merged_ += merge(variable, groups);
    }
    if (values_merged_ > before) keep_undoable(free);
  }

  Reduction& reduction_;
  FlatTask& flat_;
  Effort& effort_;
  std::size_t rooms_merged_ = 0;
  std::size_t values_merged_ = 0;
};

}  // namespace

Reduction merge_undoable(Reduction reduction, Effort& effort) {
  Merger(reduction, effort).run(false);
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
  Merger(reduction, effort).run(true);
  std::map<Value, Values> by_first;
  for (const Value room : flat.possible[*flat.room])
    by_first[reduction.stand_in(*flat.room, room)].push_back(room);
  std::vector<Values> zones;
  for (auto& [first, rooms] : by_first) zones.push_back(std::move(rooms));
  return zones;
}

}  // namespace clew
