#include <algorithm>
#include <set>

#include "engine/transform/lifting.hpp"

namespace clew {

std::vector<Condition> where_moves_may_stutter(const Task& whole, const Reduction& reduction,
                                               Effort& effort) {
  const FlatTask flat = flatten(whole, effort);
  const auto is_forgotten = [&](const Write& one) { return !reduction.forgotten_in[one.variable].empty(); };
  const auto may_go_unseen = [&](const Write& one) {
    return is_forgotten(one) || !reduction.stand_ins[one.variable].empty();
  };
  std::vector<Condition> conditions;
  std::set<std::vector<std::pair<VariableId, Values>>> known;
  for (const Rule& rule : flat.rules) {
    effort.spend(1 + rule.guard.size());
    if (std::ranges::none_of(rule.writes, may_go_unseen)) continue;
    Cube guard = rule.guard;
    const auto may_leave_alone = [&](const Write& one) {
      if (is_forgotten(one)) return true;
      Values alike = flat.possible[one.variable];
      std::erase_if(alike, [&](Value value) {
        return reduction.stand_in(one.variable, value) != reduction.stand_in(one.variable, one.value);
      });
      return flat.narrow(guard, one.variable, alike);
    };
    if (!std::ranges::all_of(rule.writes, may_leave_alone)) continue;
    Condition condition = reduction.loosen(as_condition(guard));
    std::vector<std::pair<VariableId, Values>> key;
    for (const Test& test : condition) key.emplace_back(test.variable, test.values);
    if (known.insert(std::move(key)).second) conditions.push_back(std::move(condition));
  }
  return conditions;
}

}  // namespace clew
