#include "engine/transform/copies.hpp"

#include <algorithm>

#include "engine/analysis/steps.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

constexpr VariableId kNoThing{UINT32_MAX};

class CopyFolder {
 public:
  explicit CopyFolder(Task& task)
      : task_(task), is_folded_(task.variables.size()), is_moved_(task.variables.size()) {}

  std::vector<VariableId> run(const std::vector<VariableId>& kept) && {
    IdVector<VariableId, Value> copies(task_.variables.size());
    for (const VariableId id : task_.variables.ids()) {
      // A floor's value above 1 is an endless supply.
      if (is_hand(id) || is_floor(id))
        is_folded_[thing_of(id)] = (copies[thing_of(id)] += task_.start[id]) == 1;
    }
    for (const VariableId id : kept) {
      if (is_floor(id)) refuse(id);
    }
    for (const Ending& ending : task_.endings) refuse(ending.when);
    for (const Step& step : task_.after_move) refuse(step);
    for (const Action& action : task_.actions) inspect(action);
    std::vector<VariableId> folded;
    for (const VariableId id : task_.variables.ids()) {
      is_folded_[id] = is_folded_[id] && is_moved_[id];
      if (is_folded_[id]) folded.push_back(id);
    }
    if (!folded.empty()) rewrite(folded);
    return folded;
  }

 private:
  [[nodiscard]] bool is_floor(VariableId id) const { return task_.variables[id].role == Role::floor; }
  [[nodiscard]] bool is_hand(VariableId id) const { return task_.variables[id].role == Role::hand; }
  /// The hand of a floor, and any other variable itself. Only a hand is ever folded.
  [[nodiscard]] VariableId thing_of(VariableId id) const {
    return is_floor(id) ? task_.variables[id].thing : id;
  }
  [[nodiscard]] bool is_of_folded(VariableId id) const { return is_folded_[thing_of(id)]; }
  /// Where a folded thing is, if its hand or one of its floors has it.
  [[nodiscard]] Value place_of(VariableId id) const {
    return is_floor(id) ? task_.variables[id].room : carried_;
  }
  static bool is_plain(const Test& test) { return !test.negated && !test.same_as && !test.values.empty(); }
  static bool wants_carried(const Condition& condition, VariableId thing) {
    return std::ranges::any_of(condition, [&](const Test& test) {
      return test.variable == thing && is_plain(test) && test.values[0] == 1;
    });
  }

  void refuse(VariableId id) { is_folded_[thing_of(id)] = false; }
  void refuse(const Condition& condition) {
    for (const Test& test : condition) {
      refuse(test.variable);
      if (test.same_as) refuse(*test.same_as);
    }
  }
  void refuse(const Step& step) {
    refuse(step.when);
    if (is_write(step)) refuse(step.variable);
    if (step.kind == Step::Kind::copy) refuse(step.from);
  }

  /// The thing that `option` takes from one floor or drops on one, if it does nothing else.
  [[nodiscard]] VariableId handled_by(const Case& option) const {
    if (option.outcomes.size() != 1) return kNoThing;
    std::vector<Step> steps = option.outcomes[0].steps;
    std::erase_if(steps, [](const Step& step) { return !is_write(step) || step.is_incidental; });
    const auto is_simple = [&](const Step& step) {
      return step.kind == Step::Kind::set && step.when.empty() &&
             thing_of(step.variable) == steps[0].variable;
    };
    if (steps.empty() || steps.size() > 2 || !std::ranges::all_of(steps, is_simple)) return kNoThing;
    const VariableId thing = steps[0].variable;
    Condition floors = option.when;
    std::erase_if(floors, [&](const Test& test) {
      return !is_floor(test.variable) || thing_of(test.variable) != thing;
    });
    const bool drops = steps[0].value == 0 && steps.size() == 2 && is_floor(steps[1].variable) &&
                       steps[1].value != 0 && floors.empty() && wants_carried(option.when, thing);
    const bool takes =
        steps[0].value == 1 && floors.size() == 1 && is_plain(floors[0]) && floors[0].values[0] != 0 &&
        (steps.size() == 1 || (steps[1].variable == floors[0].variable && steps[1].value == 0));
    return is_hand(thing) && (drops || takes) ? thing : kNoThing;
  }

  void inspect(const Action& action) {
    const auto first = std::ranges::find_if(action.cases, has_effect);
    VariableId handled = first != action.cases.end() ? handled_by(*first) : kNoThing;
    const auto does_more = [&](const Case& option) {
      return has_effect(option) && handled_by(option) != handled;
    };
    if (std::ranges::any_of(action.cases, does_more)) handled = kNoThing;
    if (handled != kNoThing) is_moved_[handled] = true;
    if (!action.cases.empty()) refuse(action.offered);
    for (auto option = action.cases.begin(); option != action.cases.end(); ++option) {
      for (const Test& test : option->when) {
        const bool is_own = thing_of(test.variable) == handled && is_plain(test) &&
                            (has_effect(*option) || !is_floor(test.variable));
        const auto is_closed_without = [&](const Case& later) {
          return !has_effect(later) || wants_carried(later.when, test.variable);
        };
        const bool only_helps = is_hand(test.variable) && wants_carried({test}, test.variable) &&
                                std::all_of(option + 1, action.cases.end(), is_closed_without);
        if (!is_own && !only_helps) refuse(Condition{test});
      }
      for (const Outcome& outcome : option->outcomes) {
        if (outcome.weight_from) refuse(*outcome.weight_from);
        for (const Step& step : outcome.steps) {
          if (handled == kNoThing) refuse(step);
        }
      }
    }
  }

  void rewrite(Condition& condition) const {
    for (Test& test : condition) {
      if (!is_of_folded(test.variable)) continue;
      const bool wants = test.values.empty() || test.values[0] != 0;
      if (!test.values.empty()) test.values = {place_of(test.variable)};
      test.negated = test.negated == wants;
      test.variable = thing_of(test.variable);
    }
  }

  void rewrite(std::vector<Step>& steps) const {
    std::erase_if(steps, [&](const Step& step) {
      return is_write(step) && is_of_folded(step.variable) && step.value == 0;
    });
    for (Step& step : steps) {
      if (!is_write(step) || !is_of_folded(step.variable)) continue;
      step.value = place_of(step.variable);
      step.variable = thing_of(step.variable);
    }
  }

  void rewrite(const std::vector<VariableId>& folded) {
    Domain places = task_.domain(*task_.room_variable());
    carried_ = static_cast<Value>(places.size());
    places.push_back({"inv", "carried", DomainValue::Kind::carried});
    const DomainId domain = task_.domains.add(std::move(places));
    for (Action& action : task_.actions) {
      for (Case& option : action.cases) {
        rewrite(option.when);
        for (Outcome& outcome : option.outcomes) rewrite(outcome.steps);
      }
    }
    for (Feature& feature : task_.features) {
      for (Condition& way : feature.ways) rewrite(way);
    }
    State start = task_.start;
    for (const VariableId id : task_.variables.ids()) {
      if (!is_of_folded(id) || task_.start[id] == 0) continue;
      start[id] = 0;
      start[thing_of(id)] = place_of(id);
    }
    task_.start = std::move(start);
    for (const VariableId id : folded) {
      task_.variables[id].role = Role::place;
      task_.variables[id].domain = domain;
    }
  }

  Task& task_;
  IdVector<VariableId, bool> is_folded_;  ///< By hand.
  IdVector<VariableId, bool> is_moved_;
  Value carried_ = 0;
};

}  // namespace

std::vector<VariableId> fold_copies(Task& task, const std::vector<VariableId>& kept) {
  return CopyFolder(task).run(kept);
}

Task with_spare_copies(const Task& task, const std::vector<VariableId>& things) {
  Task folded = task;
  folded.features.clear();
  // After "carried" come the values "carried, with a copy in this room".
  const VariableId room = *folded.room_variable();
  const auto carried = static_cast<Value>(folded.domain(room).size());
  const DomainId places = folded.domains.add(joined(folded.domain(things.front()), folded.domain(room)));
  for (Action& action : folded.actions) {
    for (Case& option : action.cases) {
      option.shows.clear();
      option.event.reset();
      for (Test& test : option.when) {
        if (std::ranges::count(things, test.variable) == 0 || test.values != std::vector{carried}) continue;
        for (Value where = 0; where < carried; ++where) test.values.push_back(carried + 1 + where);
      }
    }
  }
  for (const VariableId thing : things) {
    folded.variables[thing].domain = places;
    Action leave{.label = kSpareCopy, .offered = {equals(thing, carried, {})}};
    Action lose{.label = kSpareCopy};
    for (Value where = 0; where < carried; ++where) {
      leave.cases.push_back(certain({equals(room, where, {})}, {assign(thing, carried + 1 + where, {})}, {}));
      lose.cases.push_back(certain({equals(thing, carried + 1 + where, {})}, {assign(thing, where, {})}, {}));
    }
    folded.actions.add(std::move(leave));
    folded.actions.add(std::move(lose));
  }
  return folded;
}

}  // namespace clew
