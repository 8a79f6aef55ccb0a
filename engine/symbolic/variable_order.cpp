#include "engine/symbolic/variable_order.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>

#include <map>
#include <set>

namespace clew::symbolic {
namespace {

// A rule that reads more than this says little about which two belong side by side.
constexpr std::size_t kWidestTie = 8;
constexpr int kRoundsOfPulling = 40;

using Tie = std::vector<VariableId>;
using Places = IdVector<VariableId, double>;

std::set<VariableId> support_of(const Rule& rule) {
  std::set<VariableId> support;
  for (const Bound& bound : rule.guard) support.insert(bound.variable);
  for (const Write& one : rule.writes) support.insert(one.variable);
  return support;
}

/// When each variable first changes, in a game in which a variable keeps its old values beside the new.
Places first_changes(const FlatModel& flat) {
  struct Wait {
    std::size_t rule;
    std::size_t bound;
  };
  std::map<std::pair<VariableId, Value>, std::vector<Wait>> waiting;
  std::vector<std::size_t> unmet(flat.rules.size());
  std::vector<bool> is_met;
  std::vector<std::size_t> ready;
  for (std::size_t rule = 0; rule < flat.rules.size(); ++rule) {
    for (const Bound& bound : flat.rules[rule].guard) {
      if (std::ranges::binary_search(bound.values, flat.start[bound.variable])) continue;
      for (const Value value : bound.values)
        waiting[{bound.variable, value}].push_back({rule, is_met.size()});
      is_met.push_back(false);
      ++unmet[rule];
    }
    if (unmet[rule] == 0) ready.push_back(rule);
  }
  const auto never = static_cast<double>(flat.rules.size());
  Places times(flat.possible.size(), never);
  for (std::size_t next = 0; next < ready.size(); ++next) {
    for (const Write& one : flat.rules[ready[next]].writes) {
      times[one.variable] = std::min(times[one.variable], static_cast<double>(next));
      const auto woken = waiting.extract({one.variable, one.value});
      if (!woken) continue;
      for (const Wait& wait : woken.mapped()) {
        if (is_met[wait.bound]) continue;
        is_met[wait.bound] = true;
        if (--unmet[wait.rule] == 0) ready.push_back(wait.rule);
      }
    }
  }
  return times;
}

std::vector<VariableId> bottom_variables(const FlatModel& flat) {
  std::set<VariableId> read;
  // Every rule reads what decides whether the game goes on. If that is much, it cannot all lie lowest.
  for (const Cube& cube : flat.playing) {
    for (const Bound& bound : cube) read.insert(bound.variable);
  }
  if (read.size() > kWidestTie) read.clear();
  if (flat.room) read.erase(*flat.room);
  std::vector<VariableId> bottom(read.begin(), read.end());
  if (flat.room && flat.possible[*flat.room].size() > 1) bottom.push_back(*flat.room);
  return bottom;
}

Places places_in(const std::vector<VariableId>& order, std::size_t variables) {
  Places places(variables);
  for (std::size_t i = 0; i < order.size(); ++i) places[order[i]] = static_cast<double>(i);
  return places;
}

/// Moves each variable toward the middle of its ties, again and again (Aloul's FORCE), and keeps the order
/// in which the ties span least.
std::vector<VariableId> pulled_together(std::vector<VariableId> order, const std::set<Tie>& ties,
                                        std::size_t variables) {
  std::vector<VariableId> best;
  double least_span = 0;
  for (int round = 0; round < kRoundsOfPulling; ++round) {
    const Places places = places_in(order, variables);
    Places pull = places;
    Places weight(variables, 1);
    double span = 0;
    for (const Tie& tie : ties) {
      double sum = 0;
      for (const VariableId variable : tie) sum += places[variable];
      for (const VariableId variable : tie) {
        pull[variable] += sum / static_cast<double>(tie.size());
        ++weight[variable];
      }
      const auto ends = std::ranges::minmax(tie, {}, [&](VariableId variable) { return places[variable]; });
      span += places[ends.max] - places[ends.min];
    }
    if (best.empty() || span < least_span) {
      best = order;
      least_span = span;
    }
    const std::vector<VariableId> before = order;
    std::ranges::stable_sort(order, {},
                             [&](VariableId variable) { return pull[variable] / weight[variable]; });
    if (order == before) break;
  }
  return best;
}

}  // namespace

std::vector<VariableId> variable_order(const FlatModel& flat) {
  const std::size_t variables = flat.possible.size();
  std::vector<VariableId> order = bottom_variables(flat);
  const std::set<VariableId> bottom(order.begin(), order.end());

  std::set<Tie> ties;
  boost::disjoint_sets_with_storage<> groups(variables);
  for (const Rule& rule : flat.rules) {
    Tie tie;
    for (const VariableId variable : support_of(rule)) {
      if (!bottom.contains(variable)) tie.push_back(variable);
    }
    if (tie.size() < 2 || tie.size() > kWidestTie) continue;
    for (const VariableId variable : tie) groups.union_set(index_of(tie.front()), index_of(variable));
    ties.insert(std::move(tie));
  }

  const Places times = first_changes(flat);
  Places group_times(variables, static_cast<double>(flat.rules.size()));
  const auto group_of = [&](VariableId variable) {
    return static_cast<VariableId>(groups.find_set(index_of(variable)));
  };
  std::vector<VariableId> rest;
  for (const VariableId variable : flat.possible.ids()) {
    if (flat.possible[variable].size() == 1 || bottom.contains(variable)) continue;
    rest.push_back(variable);
    group_times[group_of(variable)] = std::min(group_times[group_of(variable)], times[variable]);
  }
  std::ranges::stable_sort(rest, {}, [&](VariableId variable) {
    return std::tuple(group_times[group_of(variable)], group_of(variable), times[variable]);
  });
  for (const VariableId variable : pulled_together(std::move(rest), ties, variables))
    order.push_back(variable);
  return order;
}

}  // namespace clew::symbolic
