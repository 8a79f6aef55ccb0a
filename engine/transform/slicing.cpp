#include "engine/transform/slicing.hpp"

#include "support/text.hpp"

namespace clew {

IdVector<VariableId, bool> relevant_variables(const FlatModel& flat) {
  IdVector<VariableId, std::vector<const Rule*>> writers(flat.possible.size());
  for (const Rule& rule : flat.rules) {
    for (const Write& one : rule.writes) writers[one.variable].push_back(&rule);
  }
  IdVector<VariableId, bool> relevant(flat.possible.size());
  std::vector<VariableId> pending;
  const auto keep = [&](VariableId variable) {
    if (!relevant[variable]) pending.push_back(variable);
    relevant[variable] = true;
  };
  if (flat.room) keep(*flat.room);
  for (const std::vector<Cube>* cubes : {&flat.won, &flat.lost, &flat.playing}) {
    for (const Cube& cube : *cubes) {
      for (const Bound& bound : cube) keep(bound.variable);
    }
  }
  while (!pending.empty()) {
    const VariableId variable = pending.back();
    pending.pop_back();
    for (const Rule* rule : writers[variable]) {
      for (const Bound& bound : rule->guard) keep(bound.variable);
    }
  }
  return relevant;
}

Reduction slice(Reduction reduction) {
  FlatModel& flat = reduction.flat;
  const IdVector<VariableId, bool> relevant = relevant_variables(flat);
  std::size_t dropped = 0;
  for (const VariableId variable : flat.possible.ids()) {
    if (relevant[variable] || flat.possible[variable].size() == 1) continue;
    reduction.forgotten_in[variable].resize(reduction.room_limit(), true);
    ++dropped;
  }
  for (Rule& rule : flat.rules)
    std::erase_if(rule.writes, [&](const Write& one) { return !relevant[one.variable]; });
  std::erase_if(flat.rules, [](const Rule& rule) { return rule.writes.empty(); });
  if (dropped > 0) reduction.notes.push_back({"slicing", "drops " + counted(dropped, "variable")});
  return reduction;
}

}  // namespace clew
