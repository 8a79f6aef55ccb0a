#include <algorithm>
#include <map>
#include <numeric>

#include "engine/transform/slicing.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

/// By variable.
using Live = boost::dynamic_bitset<>;

std::vector<Live> live_by_room(const FlatTask& flat, Effort& effort) {
  Live always;
  for (const bool is_read : flat.always_read()) always.push_back(is_read);
  std::vector<Live> live(flat.room_limit(), always);
  std::vector<std::vector<Value>> ways_in(live.size());
  for (const Rule& rule : flat.rules) {
    const auto to = flat.destination(rule);
    effort.spend(1 + flat.rooms_of(rule.guard).size() / 8);
    for (const Value room : flat.rooms_of(rule.guard)) {
      for (const Bound& bound : rule.guard) live[room].set(index_of(bound.variable));
      if (to) ways_in[*to].push_back(room);
    }
  }
  std::vector<Value> pending(live.size());
  std::iota(pending.begin(), pending.end(), 0);
  while (!pending.empty()) {
    const Value room = pending.back();
    pending.pop_back();
    effort.spend(1 + ways_in[room].size());
    for (const Value before : ways_in[room]) {
      if (live[room].is_subset_of(live[before])) continue;
      live[before] |= live[room];
      pending.push_back(before);
    }
  }
  return live;
}

/// `rule` where `before` is live and, once it has run, `after`.
void add_resets(const FlatTask& flat, Rule& rule, const Live& before, const Live& after) {
  std::erase_if(rule.writes, [&](const Write& one) { return !after[index_of(one.variable)]; });
  for (const Value index : values_in(before - after)) {
    const auto variable = static_cast<VariableId>(index);
    rule.writes.push_back({variable, flat.start[variable]});
  }
  std::ranges::sort(rule.writes, {}, &Write::variable);
}

}  // namespace

Reduction forget_dead_variables(Reduction reduction, Effort& effort) {
  FlatTask& flat = reduction.flat;
  const std::vector<Live> live = live_by_room(flat, effort);
  std::size_t forgotten = 0;
  for (const VariableId variable : flat.possible.ids()) {
    ValueSet& rooms = reduction.forgotten_in[variable];
    if (flat.possible[variable].size() == 1 || !rooms.empty()) continue;
    effort.spend(1 + live.size() / 32);
    for (const Value room : flat.rooms_of({})) {
      if (live[room][index_of(variable)]) continue;
      rooms.resize(live.size());
      rooms.set(room);
    }
    if (!rooms.empty()) ++forgotten;
  }
  if (forgotten == 0) return reduction;

  std::vector<Rule> rules;
  for (const Rule& rule : flat.rules) {
    std::map<Live, Values> alike;
    for (const Value room : flat.rooms_of(rule.guard)) alike[live[room]].push_back(room);
    effort.spend(4 * flat.rooms_of(rule.guard).size());
    const auto to = flat.destination(rule);
    for (const auto& [before, rooms] : alike) {
      Rule part = rule;
      if (flat.room) flat.narrow(part.guard, *flat.room, rooms);
      add_resets(flat, part, before, to ? live[*to] : before);
      if (flat.trim(part)) rules.push_back(std::move(part));
    }
  }
  flat.rules = std::move(rules);
  reduction.notes.push_back(
      {"dead variables", "forgets " + counted(forgotten, "variable") + " once nothing can read them"});
  return reduction;
}

}  // namespace clew
