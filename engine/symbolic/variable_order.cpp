#include "engine/symbolic/encoding.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <set>
#include <span>

#include "engine/analysis/relaxed_graph.hpp"
#include "engine/transform/merging.hpp"

namespace clew::symbolic {
namespace {

// A rule that reads more than this says little about which two belong side by side.
constexpr std::size_t kWidestTie = 8;
constexpr std::size_t kMostAtTheBottom = 16;
constexpr std::size_t kMostValuesOfALowClock = 4;
constexpr std::size_t kFewestRaysOfAStar = 12;
constexpr int kRoundsOfPulling = 40;
// A variable with no more values than this is a door, or a key that is never put down.
constexpr std::size_t kMostValuesOfADoor = 3;

using Tie = std::vector<VariableId>;
using Places = IdVector<VariableId, double>;

/// When each variable first changes, in a game in which a variable keeps its old values beside the new.
Places first_changes(const FlatTask& flat) {
  const RelaxedGraph graph = relax(flat);
  RelaxedExploration exploration(graph);
  exploration.explore(flat.start);
  const std::vector<std::uint32_t> rules = exploration.rules();
  Places times(flat.possible.size(), static_cast<double>(flat.rules.size()));
  for (std::size_t time = rules.size(); time-- > 0;) {
    for (const Write& one : flat.rules[rules[time]].writes) times[one.variable] = static_cast<double>(time);
  }
  return times;
}

/// The variables that some exit moves on by a step, whatever value they have: a flame, or a count of turns.
std::set<VariableId> clocks_of(const FlatTask& flat) {
  std::map<std::pair<ActionId, VariableId>, std::set<Value>> results;
  std::set<VariableId> clocks;
  for (const Rule& rule : flat.rules) {
    if (!flat.destination(rule)) continue;
    for (const Write& one : rule.writes) {
      if (one.variable == flat.room || flat.allowed(rule.guard, one.variable).size() > 1) continue;
      std::set<Value>& values = results[{rule.action, one.variable}];
      values.insert(one.value);
      if (values.size() > 1 && flat.possible[one.variable].size() > 2) clocks.insert(one.variable);
    }
  }
  return clocks;
}

std::vector<VariableId> bottom_variables(const FlatTask& flat, const std::set<VariableId>& clocks) {
  std::set<VariableId> read;
  // Every rule reads what decides whether the game goes on. If that is much, it cannot all lie lowest.
  for (const Cube& cube : flat.playing) {
    for (const Bound& bound : cube) read.insert(bound.variable);
  }
  if (read.size() > kMostAtTheBottom) read.clear();
  if (flat.room) read.erase(*flat.room);
  std::vector<VariableId> bottom(read.begin(), read.end());
  if (flat.room && flat.possible[*flat.room].size() > 1) bottom.push_back(*flat.room);
  // Walking is not closed below what it writes.
  const auto common = write_of_every_walk(flat);
  if (common && std::ranges::count(bottom, common->variable) == 0) bottom.push_back(common->variable);
  for (const VariableId clock : clocks) {
    if (flat.possible[clock].size() <= kMostValuesOfALowClock && std::ranges::count(bottom, clock) == 0)
      bottom.push_back(clock);
  }
  return bottom;
}

/// Whether some exit needs a thing that can be left anywhere. What only changes what happens there does not
/// count.
bool has_movable_key(const FlatTask& flat, const std::set<VariableId>& clocks) {
  std::map<ActionId, Cube> locks;
  for (const Rule& rule : flat.rules) {
    if (!flat.destination(rule)) continue;
    std::erase_if(locks.try_emplace(rule.action, rule.guard).first->second, [&](const Bound& bound) {
      return bound.variable == flat.room || clocks.contains(bound.variable) ||
             flat.possible[bound.variable].size() <= kMostValuesOfADoor ||
             std::ranges::count(rule.guard, bound) == 0;
    });
  }
  return std::ranges::any_of(locks, [](const auto& lock) { return !lock.second.empty(); });
}

/// With such an exit, every thing's places depend on all that exits read. So that goes low, where all things
/// share its nodes. Doors alone are better left beside their keys, which halves the work for traces.
void lower_exit_conditions(const FlatTask& flat, std::span<VariableId> order) {
  IdVector<VariableId, int> ranks(flat.possible.size(), 2);
  for (const Rule& rule : flat.rules) {
    if (!flat.destination(rule)) continue;
    for (const Bound& bound : rule.guard)
      ranks[bound.variable] = flat.possible[bound.variable].size() > kMostValuesOfADoor ? 1 : 0;
  }
  std::ranges::stable_sort(order, {}, [&](VariableId variable) { return ranks[variable]; });
}

/// Moves each variable toward the middle of its ties, again and again (Aloul's FORCE), and keeps the order
/// in which the ties span least.
std::vector<VariableId> pulled_together(std::vector<VariableId> order, const std::set<Tie>& ties,
                                        std::size_t variables) {
  std::vector<VariableId> best;
  double least_span = 0;
  for (int round = 0; round < kRoundsOfPulling; ++round) {
    Places places(variables);
    for (std::size_t i = 0; i < order.size(); ++i) places[order[i]] = static_cast<double>(i);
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

/// For each variable that is tied to one other alone, and with many more like it: that other. Such are the
/// floors on which a thing may lie.
std::map<VariableId, VariableId> rays_of(const std::set<Tie>& ties) {
  std::map<VariableId, std::set<VariableId>> neighbours;
  for (const Tie& tie : ties) {
    for (const VariableId variable : tie) neighbours[variable].insert(tie.begin(), tie.end());
  }
  std::map<VariableId, VariableId> rays;
  std::map<VariableId, std::size_t> counts;
  for (auto& [variable, others] : neighbours) {
    others.erase(variable);
    if (others.size() == 1) ++counts[rays[variable] = *others.begin()];
  }
  std::erase_if(rays, [&](const auto& ray) { return counts[ray.second] < kFewestRaysOfAStar; });
  return rays;
}

}  // namespace

std::vector<VariableId> variable_order(const FlatTask& flat) {
  const std::size_t variables = flat.possible.size();
  const std::set<VariableId> clocks = clocks_of(flat);
  std::vector<VariableId> order = bottom_variables(flat, clocks);
  const std::set<VariableId> bottom(order.begin(), order.end());

  std::set<Tie> ties;
  boost::disjoint_sets_with_storage<> groups(variables);
  for (const Rule& rule : flat.rules) {
    std::set<VariableId> support;
    for (const Bound& bound : rule.guard) support.insert(bound.variable);
    for (const Write& one : rule.writes) support.insert(one.variable);
    Tie tie;
    std::ranges::set_difference(support, bottom, std::back_inserter(tie));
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
  // Below a long clock, all else is shared among its values. Above it, they would split all else.
  for (const VariableId clock : clocks) {
    if (!bottom.contains(clock)) group_times[group_of(clock)] = static_cast<double>(flat.rules.size() + 1);
  }
  std::ranges::stable_sort(rest, {}, [&](VariableId variable) {
    return std::tuple(group_times[group_of(variable)], group_of(variable), times[variable]);
  });
  // Pulling would put a star's centre amid its rays, and each move of the lower ones would pass through the
  // others.
  const std::map<VariableId, VariableId> rays = rays_of(ties);
  std::map<VariableId, std::vector<VariableId>> stars;
  for (const VariableId variable : rest) {
    if (const auto ray = rays.find(variable); ray != rays.end()) stars[ray->second].push_back(variable);
  }
  std::erase_if(rest, [&](VariableId variable) { return rays.contains(variable); });
  std::erase_if(ties,
                [&](const Tie& tie) { return rays.contains(tie.front()) || rays.contains(tie.back()); });
  const std::vector<VariableId> pulled = pulled_together(std::move(rest), ties, variables);
  std::vector<VariableId> waiting;
  for (std::size_t i = 0; i < pulled.size(); ++i) {
    order.push_back(pulled[i]);
    waiting.insert(waiting.end(), stars[pulled[i]].begin(), stars[pulled[i]].end());
    if (i + 1 < pulled.size() && group_of(pulled[i + 1]) == group_of(pulled[i])) continue;
    order.insert(order.end(), waiting.begin(), waiting.end());
    waiting.clear();
  }
  if (has_movable_key(flat, clocks)) lower_exit_conditions(flat, std::span(order).subspan(bottom.size()));
  return order;
}

}  // namespace clew::symbolic
