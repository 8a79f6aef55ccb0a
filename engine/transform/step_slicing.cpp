#include "engine/transform/step_slicing.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "engine/analysis/possible_values.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {
namespace {

template <class AnyModel, class Visit>
void for_each_step_list(AnyModel& task, const Visit& visit) {
  visit(task.after_move);
  for (auto& action : task.actions) {
    for (auto& option : action.cases) {
      for (auto& outcome : option.outcomes) visit(outcome.steps);
    }
  }
}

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
    return task_.after_move.empty() && has_detour(action) &&
           std::ranges::all_of(action.cases, [&](const Case& option) {
             const auto is_idle = [&](const Step& step) {
               return step.kind == Step::Kind::say || step.is_incidental || drops(step);
             };
             if (std::ranges::all_of(option.outcomes, [&](const Outcome& outcome) {
                   return std::ranges::all_of(outcome.steps, is_idle);
                 }))
               return true;
             const auto effect = effect_of(option);
             const Condition given = joined(action.offered, option.when);
             return effect && std::ranges::any_of(task_.actions, [&](const Action& other) {
                      return !other.cases.empty() && follows(given, other.offered) &&
                             follows(given, other.cases[0].when) && !has_detour(other) &&
                             effect_of(other.cases[0]) == effect;
                    });
           });
  }

  [[nodiscard]] bool drops(const Step& step) const {
    return step.kind != Step::Kind::say && !is_kept_[step.variable];
  }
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
      if (step.kind == Step::Kind::say || drops(step)) continue;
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
      if (step.kind == Step::Kind::say || drops(step)) continue;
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

}  // namespace

bool has_detour(const Action& action) {
  return std::ranges::any_of(action.cases, [](const Case& option) { return !option.detour.empty(); });
}

bool has_conditional_steps(const Task& task) {
  bool found = false;
  for_each_step_list(task, [&](const std::vector<Step>& steps) {
    found = found || std::ranges::any_of(steps, [](const Step& step) {
              return step.kind != Step::Kind::say && !step.when.empty();
            });
  });
  return found;
}

std::optional<Task> slice_steps(const Task& world, const std::vector<VariableId>& kept) {
  const Relevance relevance(world, kept);
  const auto is_dropped = [&](const auto& part) { return relevance.drops(part); };
  Task task = world;
  std::size_t dropped = 0;
  for (const ActionId id : world.actions.ids()) {
    if (relevance.is_spare(world.actions[id])) dropped += std::exchange(task.actions[id].cases, {}).size();
  }
  for_each_step_list(task, [&](std::vector<Step>& steps) {
    dropped += std::erase_if(steps, is_dropped);
    std::erase_if(steps, [](const Step& step) { return step.kind == Step::Kind::say; });
    if (std::ranges::all_of(steps, &Step::is_incidental)) steps.clear();
  });
  if (dropped == 0) return std::nullopt;
  for (Action& action : task.actions) {
    while (task.after_move.empty() && !action.cases.empty() && !has_effect(action.cases.back()))
      action.cases.pop_back();
    for (Case& option : action.cases) option.shows.clear();
  }
  const ValueSets possible = possible_values(world);
  for (Feature& feature : task.features) {
    feature.always_shown = false;
    for (Condition& way : feature.ways) {
      if (may_hold(way, possible)) std::erase_if(way, is_dropped);
    }
  }
  return task;
}

void require_real(const Task& world, const Task& sliced, const Trace& trace) {
  State real = world.start;
  State shadow = sliced.start;
  IdVector<VariableId, bool> is_written(real.size());
  for_each_step_list(sliced, [&](const std::vector<Step>& steps) {
    for (const Step& step : steps)
      if (step.kind != Step::Kind::say)
        is_written[step.variable] =
            sliced.variables[step.variable].role == world.variables[step.variable].role;
  });
  for (const Choice& choice : trace) {
    shadow = replay(sliced, std::move(shadow), {choice});
    std::vector<Move> moves;
    if (ending_of(world, real) == nullptr) append_moves(world, choice.action, real, moves);
    const auto same = std::ranges::find_if(moves, [&](const Move& move) {
      for (const VariableId variable : real.ids()) {
        if (is_written[variable] && move.next[variable] != shadow[variable]) return false;
      }
      return true;
    });
    if (same == moves.end()) throw std::logic_error("a sliced move is not a real one");
    real = std::move(same->next);
  }
}

}  // namespace clew
