#include "checker/explain/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "checker/explain/needs.hpp"
#include "engine/plain_search.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/phrasing.hpp"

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

/// Nothing if the region after `state` is too large to search.
std::optional<ValueSets> values_in_region(const World& world, const State& state, std::size_t most_actions) {
  const std::size_t most_states = most_actions / (world.actions.size() + world.variables.size());
  const auto region = most_states > 0 ? plain_search(world, state, most_states) : std::nullopt;
  if (!region) return std::nullopt;
  ValueSets reached = sets_of(world, state);
  for (const State& later : region->states) {
    for (const VariableId variable : world.variables.ids()) reached[variable].set(later[variable]);
  }
  return reached;
}

/// The needs that can no longer be met, those nearest to the win first. They are followed only as far as they
/// are asked for, since that may take a pass over the world.
class Lacks {
 public:
  Lacks(const World& world, const Needs& needs) : needs_(needs) {
    for (const Ending& ending : world.endings) {
      if (!ending.won) continue;
      for (Test& need : needs.unmet(ending.when)) found_.push_back({std::move(need), "the win"});
    }
  }

  /// Null past the last.
  const Lack* at(std::size_t position) {
    for (; position >= found_.size() && next_ < std::min(found_.size(), kMostNeedsFollowed); ++next_) {
      for (const Way& way : needs_.approach(found_[next_].need).ways) {
        if (!followed_.insert(way.option).second) continue;
        for (Test& need : needs_.unmet(way)) found_.push_back({std::move(need), needs_.name(way)});
      }
    }
    return position < found_.size() ? &found_[position] : nullptr;
  }

  const Lack* last() {
    (void)at(SIZE_MAX);
    return found_.empty() ? nullptr : &found_.back();
  }

 private:
  const Needs& needs_;
  std::deque<Lack> found_;
  std::size_t next_ = 0;
  std::set<const Case*> followed_;
};

/// The first lack of each variable of `cause` that is, or is not, the room.
std::vector<const Lack*> lacks_of(const World& world, const Condition& cause, bool rooms, Lacks& lacks) {
  std::set<VariableId> unexplained;
  for (const Test& fact : cause) {
    if ((world.variables[fact.variable].role == Role::room) == rooms) unexplained.insert(fact.variable);
  }
  std::vector<const Lack*> chosen;
  for (std::size_t next = 0; !unexplained.empty() && chosen.size() < kMostLosses; ++next) {
    const Lack* lack = lacks.at(next);
    if (lack == nullptr) break;
    if (unexplained.erase(lack->need.variable) == 0) continue;
    chosen.push_back(lack);
    // Not having the thing says it all.
    std::erase_if(unexplained, [&](VariableId one) { return world.variables[one].role == Role::floor; });
  }
  return chosen;
}

void add_distant_effect(const World& world, const FatalMove& move, const Condition& cause,
                        std::vector<Remark>& remarks) {
  const Action& action = world.actions[move.choice.action];
  for (const Outcome& outcome : case_taken(action, move.from)->outcomes) {
    std::vector<const Step*> ran;
    if (state_after(world, outcome, move.from, &ran) != move.to) continue;
    for (const Step* step : ran) {
      const VariableId variable = step->variable;
      if (step->kind == Step::Kind::say || !mentions(cause, variable) ||
          move.from[variable] == move.to[variable]) {
        continue;
      }
      Location at = world.locate(step->source);
      if (at.line == world.locate(action.source).line) continue;
      remarks.push_back(
          {fmt::format("the move brings it about that {}", phrase(world, variable, {move.to[variable]})),
           std::move(at)});
      return;
    }
  }
}

}  // namespace

std::vector<Remark> explain_losses(const World& world, const FatalMove& move, const Condition& cause,
                                   const CauseFinder& causes, std::size_t rank) {
  std::vector<Remark> remarks;
  add_distant_effect(world, move, cause, remarks);

  const ValueSets& possible = causes.possible_after(move.to);
  // Where the quick argument cannot show that the win is gone, a small stuck region is searched instead.
  const std::optional<ValueSets> reached =
      may_meet(world, Requirement::win, possible)
          ? values_in_region(world, move.to, kMostActionsTried / (rank + 1))
          : std::nullopt;
  const Needs needs = causes.needs_within(reached ? *reached : possible);
  Lacks lacks(world, needs);
  std::vector<const Lack*> chosen = lacks_of(world, cause, false, lacks);
  if (chosen.empty()) chosen = lacks_of(world, cause, true, lacks);
  if (chosen.empty() && lacks.last() != nullptr) chosen.push_back(lacks.last());
  for (const Lack* loss : chosen) {
    remarks.push_back({fmt::format("{} needs that {}, which can no longer be so", loss->needed_by,
                                   phrase(world, loss->need)),
                       world.locate(loss->need.source)});
  }
  return remarks;
}

}  // namespace clew
