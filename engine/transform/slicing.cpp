#include "engine/transform/slicing.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "engine/analysis/possible_values.hpp"
#include "engine/analysis/steps.hpp"
#include "engine/search.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

class Relevance {
 public:
  Relevance(const Task& task, const std::vector<VariableId>& kept)
      : task_(task), is_kept_(task.variables.size()) {
    for (const VariableId variable : kept) keep(variable);
    if (const auto room = task.room_variable()) keep(*room);
    for (const Ending& ending : task.endings) keep(ending.when);
    while (std::exchange(has_grown_, false)) {
      const bool every_move_matters = keep_sources(task.after_move);
      for (const Action& action : task.actions) {
        if (is_spare(action)) continue;
        bool matters = every_move_matters;
        for (auto option = action.cases.rbegin(); option != action.cases.rend(); ++option) {
          for (const Outcome& outcome : option->outcomes) {
            if (!keep_sources(outcome.steps) && !every_move_matters) continue;
            matters = true;
            if (outcome.weight_from) keep(*outcome.weight_from);
          }
          if (matters) keep(option->when);
        }
        if (matters) keep(action.offered);
      }
    }
  }

  /// Whether all that it does to the kept variables is by detours, and other actions do the same.
  [[nodiscard]] bool is_spare(const Action& action) const {
    const auto matters = [&](const Step& step) { return writes_kept(step) && !step.is_incidental; };
    const auto is_idle = [&](const Outcome& outcome) { return std::ranges::none_of(outcome.steps, matters); };
    const auto is_spare_case = [&](const Case& option) {
      if (std::ranges::all_of(option.outcomes, is_idle)) return true;
      const auto effect = effect_of(option);
      const Condition given = joined(action.offered, option.when);
      return effect && std::ranges::any_of(task_.actions, [&](const Action& other) {
               return !other.cases.empty() && follows(given, other.offered) &&
                      follows(given, other.cases[0].when) && !has_detour(other) &&
                      effect_of(other.cases[0]) == effect;
             });
    };
    return task_.after_move.empty() && has_detour(action) && std::ranges::all_of(action.cases, is_spare_case);
  }

  [[nodiscard]] bool writes_kept(const Step& step) const { return is_write(step) && is_kept_[step.variable]; }
  [[nodiscard]] bool drops(const Test& test) const {
    return !is_kept_[test.variable] || !is_kept_[test.same_as.value_or(test.variable)];
  }

 private:
  static bool follows(const Condition& given, const Condition& wanted) {
    const auto is_plain = [](const Test& test) { return !test.negated && !test.same_as; };
    return std::ranges::all_of(given, is_plain) && std::ranges::all_of(wanted, is_plain) &&
           implies(given, wanted);
  }

  /// What it makes of the kept variables, if that is the same in every state.
  [[nodiscard]] std::optional<std::map<VariableId, Value>> effect_of(const Case& option) const {
    if (option.outcomes.size() != 1 || option.outcomes[0].weight_from || option.outcomes[0].weight == 0)
      return std::nullopt;
    std::map<VariableId, Value> effect;
    for (const Step& step : option.outcomes[0].steps) {
      if (!writes_kept(step)) continue;
      if (step.kind != Step::Kind::set || !step.when.empty()) return std::nullopt;
      effect[step.variable] = step.value;
    }
    return effect;
  }

  void keep(VariableId variable) {
    has_grown_ = has_grown_ || !is_kept_[variable];
    is_kept_[variable] = true;
  }
  void keep(const Condition& condition) {
    for (const Test& test : condition) {
      keep(test.variable);
      if (test.same_as) keep(*test.same_as);
    }
  }
  /// Returns whether any of `steps` writes what is kept.
  bool keep_sources(const std::vector<Step>& steps) {
    bool matters = false;
    for (const Step& step : steps) {
      if (!writes_kept(step)) continue;
      matters = matters || !step.is_incidental;
      keep(step.when);
      if (step.kind == Step::Kind::copy) keep(step.from);
    }
    return matters;
  }

  const Task& task_;
  IdVector<VariableId, bool> is_kept_;
  bool has_grown_ = false;
};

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
  std::vector<Value> pending = values_between(0, static_cast<Value>(live.size()));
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

}  // namespace

bool has_detour(const Action& action) {
  return std::ranges::any_of(action.cases, [](const Case& option) { return !option.detour.empty(); });
}

bool has_conditional_steps(const Task& task) {
  bool found = false;
  for_each_step_list(task, [&](const std::vector<Step>& steps) {
    found = found ||
            std::ranges::any_of(steps, [](const Step& step) { return is_write(step) && !step.when.empty(); });
  });
  return found;
}

std::optional<Task> slice_steps(const Task& whole, const std::vector<VariableId>& kept) {
  const Relevance relevance(whole, kept);
  Task task = whole;
  std::size_t dropped = 0;
  for (const ActionId id : whole.actions.ids()) {
    if (relevance.is_spare(whole.actions[id])) dropped += std::exchange(task.actions[id].cases, {}).size();
  }
  for_each_step_list(task, [&](std::vector<Step>& steps) {
    std::erase_if(steps, std::not_fn(is_write));
    dropped += std::erase_if(steps, [&](const Step& step) { return !relevance.writes_kept(step); });
    if (std::ranges::all_of(steps, &Step::is_incidental)) steps.clear();
  });
  if (dropped == 0) return std::nullopt;
  for (Action& action : task.actions) {
    while (task.after_move.empty() && !action.cases.empty() && !has_effect(action.cases.back()))
      action.cases.pop_back();
    for (Case& option : action.cases) option.shows.clear();
  }
  const ValueSets possible = possible_values(whole);
  for (Feature& feature : task.features) {
    feature.always_shown = false;
    for (Condition& way : feature.ways) {
      if (may_hold(way, possible))
        std::erase_if(way, [&](const Test& test) { return relevance.drops(test); });
    }
  }
  return task;
}

IdVector<VariableId, bool> relevant_variables(const FlatTask& flat) {
  std::vector<std::vector<const Rule*>> writers(flat.possible.size());
  for (const Rule& rule : flat.rules) {
    for (const Write& one : rule.writes) writers[index_of(one.variable)].push_back(&rule);
  }
  const std::vector<bool> relevant = reachable_from(flat.always_read(), [&](std::size_t variable) {
    std::vector<std::size_t> read;
    for (const Rule* rule : writers[variable]) {
      for (const Bound& bound : rule->guard) read.push_back(index_of(bound.variable));
    }
    return read;
  });
  return {relevant.begin(), relevant.end()};
}

Reduction slice(Reduction reduction) {
  FlatTask& flat = reduction.flat;
  const IdVector<VariableId, bool> relevant = relevant_variables(flat);
  std::size_t dropped = 0;
  for (const VariableId variable : flat.possible.ids()) {
    if (relevant[variable] || flat.possible[variable].size() == 1) continue;
    reduction.forgotten_in[variable].resize(flat.room_limit(), true);
    ++dropped;
  }
  for (Rule& rule : flat.rules)
    std::erase_if(rule.writes, [&](const Write& one) { return !relevant[one.variable]; });
  std::erase_if(flat.rules, [](const Rule& rule) { return rule.writes.empty(); });
  if (dropped > 0) reduction.notes.push_back({"slicing", "drops " + counted(dropped, "variable")});
  return reduction;
}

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
      const Live& after = to ? live[*to] : before;
      std::erase_if(part.writes, [&](const Write& one) { return !after[index_of(one.variable)]; });
      for (const Value dying : values_in(before - after))
        part.writes.push_back({VariableId{dying}, flat.start[VariableId{dying}]});
      std::ranges::sort(part.writes, {}, &Write::variable);
      if (flat.trim(part)) rules.push_back(std::move(part));
    }
  }
  flat.rules = std::move(rules);
  reduction.notes.push_back(
      {"dead variables", "forgets " + counted(forgotten, "variable") + " once nothing can read them"});
  return reduction;
}

}  // namespace clew
