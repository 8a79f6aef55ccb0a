#include "checker/portfolio/limits/refinement.hpp"

#include <algorithm>

#include "engine/analysis/possible_values.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {
namespace {

// Play runs free until it is watched, which may begin in any state.
enum Watch : Value { kFree, kWatched, kWorn, kHealed };

}  // namespace

std::optional<World> wearing_down(World free, const Ending& limit) {
  if (limit.when.empty() || limit.when.front().negated || !free.after_move.empty()) return std::nullopt;
  const VariableId counter = limit.when.front().variable;
  const std::vector<Value>& fatal = limit.when.front().values;
  const bool falls = !fatal.empty() && fatal.front() == 0;
  if (!falls && (fatal.empty() || fatal.back() + 1 != free.domain(counter).size())) return std::nullopt;

  // Wear that depends on what else is set aside is not counted on, so that that can stay aside.
  const ValueSets possible = possible_values(sliced(free));
  const auto is_kept = [&](const Test& test) { return possible[test.variable].count() > 1 && !test.same_as; };

  // What else the limit asks must hold as the move begins, so that a counter at its end would have ended the
  // game.
  const Condition besides(limit.when.begin() + 1, limit.when.end());
  const VariableId watch =
      add_variable(free, {"watch", "the watch", Role::counter}, Domain(kHealed + 1), kFree);
  for (Action& action : free.actions) {
    for (Case& option : action.cases) {
      for (Outcome& outcome : option.outcomes) {
        std::vector<Step> steps;
        for (const Step& step : outcome.steps) {
          const bool writes = step.kind != Step::Kind::say && step.variable == counter;
          const bool wears = step.kind == Step::Kind::add && (falls ? step.amount < 0 : step.amount > 0);
          if (writes && !wears)
            steps.push_back(assign(watch, kHealed, step.source, {among(watch, {kWatched, kWorn}, {})}));
          if (writes && wears && std::ranges::all_of(step.when, is_kept) &&
              (besides.empty() || step.when.empty())) {
            steps.insert(besides.empty() ? steps.end() : steps.begin(),
                         assign(watch, kWorn, step.source,
                                joined(joined(step.when, besides), {equals(watch, kWatched, {})})));
          }
          steps.push_back(step);
        }
        outcome.steps = std::move(steps);
      }
    }
  }
  free.actions.add({.label = "watch",
                    .offered = {equals(watch, kFree, {})},
                    .cases = {certain({}, {assign(watch, kWatched, {})}, {})}});
  for (Ending& ending : free.endings) ending.won = true;
  free.endings.push_back({"worn", true, {equals(watch, kWorn, {})}});
  free.endings.push_back({"healed", false, {equals(watch, kHealed, {})}});
  free.requirement = Requirement::win;
  free.features.clear();
  free.own_checks.clear();
  return sliced(free);
}

}  // namespace clew
