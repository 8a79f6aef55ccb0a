#include "checker/losses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checker/needs.hpp"
#include "worlds/interpreter.hpp"
#include "worlds/phrasing.hpp"
#include "worlds/plain_search.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostLosses = 3;
constexpr std::size_t kMostNeedsFollowed = 2000;
constexpr std::size_t kMostActionsTried = 1'000'000;

/// A need that can no longer be met, and what has it.
struct Lack {
  Test need;
  std::string needed_by;
};

// Where the quick argument cannot show that the win is gone, a small stuck region is searched instead.
ValueSets values_after(const Model& model, const State& state, std::size_t most_actions) {
  ValueSets possible = possible_values(model, sets_of(model, state));
  if (!may_meet(model, Requirement::win, possible)) return possible;
  const auto region =
      plain_search(model, state, most_actions / (model.actions.size() + model.variables.size()));
  if (!region) return possible;
  ValueSets reached = sets_of(model, state);
  for (const State& later : region->states) {
    for (const VariableId variable : model.variables.ids()) reached[variable].set(later[variable]);
  }
  return reached;
}

/// Those nearest to the win first.
std::vector<Lack> all_losses(const Model& model, const Needs& needs) {
  std::vector<Lack> losses;
  for (const Ending& ending : model.endings) {
    if (!ending.won) continue;
    for (Test& need : needs.unmet(ending.when)) losses.push_back({std::move(need), "the win"});
  }
  std::set<const Case*> followed;
  for (std::size_t next = 0; next < std::min(losses.size(), kMostNeedsFollowed); ++next) {
    for (const Way& way : needs.approach(losses[next].need).ways) {
      if (!followed.insert(way.option).second) continue;
      for (Test& need : needs.unmet(way)) losses.push_back({std::move(need), needs.name(way)});
    }
  }
  return losses;
}

void add_distant_effect(const Model& model, const FatalMove& move, const Condition& cause,
                        std::vector<Remark>& remarks) {
  const Action& action = model.actions[move.choice.action];
  for (const Outcome& outcome : case_taken(action, move.from)->outcomes) {
    std::vector<const Step*> ran;
    if (state_after(model, outcome, move.from, &ran) != move.to) continue;
    for (const Step* step : ran) {
      const VariableId variable = step->variable;
      if (step->kind == Step::Kind::say || !mentions(cause, variable) ||
          move.from[variable] == move.to[variable]) {
        continue;
      }
      Location at = model.locate(step->source);
      if (at.line == model.locate(action.source).line) continue;
      remarks.push_back(
          {fmt::format("the move brings it about that {}", phrase(model, variable, {move.to[variable]})),
           std::move(at)});
      return;
    }
  }
}

}  // namespace

std::vector<Remark> explain_losses(const Model& model, const FatalMove& move, const Condition& cause,
                                   std::size_t rank) {
  std::vector<Remark> remarks;
  add_distant_effect(model, move, cause, remarks);

  const Needs needs(model, values_after(model, move.to, kMostActionsTried / (rank + 1)));
  const std::vector<Lack> losses = all_losses(model, needs);
  std::vector<const Lack*> chosen;
  std::set<VariableId> explained;
  for (const bool rooms : {false, true}) {
    for (const Lack& loss : losses) {
      const VariableId variable = loss.need.variable;
      if ((model.variables[variable].role == Role::room) != rooms || !mentions(cause, variable)) continue;
      // Not having the thing says it all.
      if (model.variables[variable].role == Role::floor && !chosen.empty()) continue;
      if (chosen.size() < kMostLosses && explained.insert(variable).second) chosen.push_back(&loss);
    }
    if (!chosen.empty()) break;
  }
  if (chosen.empty() && !losses.empty()) chosen.push_back(&losses.back());
  for (const Lack* loss : chosen) {
    remarks.push_back({fmt::format("{} needs that {}, which can no longer be so", loss->needed_by,
                                   phrase(model, loss->need)),
                       model.locate(loss->need.source)});
  }
  return remarks;
}

}  // namespace clew
