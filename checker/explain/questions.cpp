#include "checker/explain/questions.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "checker/explain/needs.hpp"
#include "checker/portfolio/portfolio.hpp"
#include "checker/verdict/decide.hpp"
#include "engine/analysis/possible_values.hpp"
#include "engine/transform/merging.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew {
namespace {

bool writes(const Step& step, VariableId variable) {
  return step.kind != Step::Kind::say && step.variable == variable;
}

bool asks_for(const Condition& condition, VariableId thing) {
  return std::ranges::any_of(condition,
                             [&](const Test& test) { return test.variable == thing && !test.negated; });
}

/// Calls `forbids(action, case, outcome)` for every outcome, and erases those for which it is true. A case
/// stays, so that it still hides the later ones.
template <class Forbids>
void forbid(World& world, const Forbids& forbids) {
  for (Action& action : world.actions) {
    for (Case& option : action.cases) {
      std::erase_if(option.outcomes,
                    [&](const Outcome& outcome) { return forbids(action, option, outcome); });
    }
  }
}

World without_thing(World world, VariableId thing) {
  const Value carried = carried_value(world, thing);
  forbid(world, [&](const Action& action, const Case& option, const Outcome& outcome) {
    return asks_for(action.offered, thing) || asks_for(option.when, thing) ||
           std::ranges::any_of(outcome.steps, [&](const Step& step) {
             return writes(step, thing) && step.kind == Step::Kind::set && step.value == carried;
           });
  });
  for (Ending& ending : world.endings) ending.won = ending.won && !asks_for(ending.when, thing);
  return world;
}

World without_room(World world, VariableId room, Value avoided) {
  world.endings.insert(world.endings.begin(), Ending{"avoided", false, {{room, {avoided}}}});
  const auto moves_player = [&](const Step& step) { return writes(step, room); };
  if (std::ranges::any_of(world.after_move, moves_player)) return world;
  // The ending alone is enough, but possible_values() sees only this.
  forbid(world, [&](const Action& /*action*/, const Case& /*option*/, const Outcome& outcome) {
    const auto last = std::find_if(outcome.steps.rbegin(), outcome.steps.rend(), moves_player);
    return last != outcome.steps.rend() && last->kind == Step::Kind::set && last->when.empty() &&
           last->value == avoided;
  });
  return world;
}

/// Only the rules, so that nothing is searched for but the win.
World without_features(const World& world) {
  World bare{{world.domains, world.variables, world.start, world.actions, world.after_move, world.endings}};
  for (Action& action : bare.actions) {
    for (Case& option : action.cases) {
      option.shows.clear();
      option.event.reset();
    }
  }
  return bare;
}

/// Says whether variants of one world can be won. A win that was found in one is tried on the next.
class VariantSolver {
 public:
  VariantSolver(const Problem& problem, Budget& budget) : workers_(problem.workers), budget_(budget) {
    request_.search_as(problem.request);
  }

  bool can_win(const World& variant) {
    budget_.require();
    if (std::ranges::any_of(wins_, [&](const std::vector<Move>& win) { return follows(variant, win); }))
      return true;
    if (!may_meet(variant, Requirement::win, possible_values(variant))) return false;
    const Problem problem{variant, request_, workers_, Until::first_win};
    const std::unique_ptr<EngineRun> answer = take_turns(problem);
    if (verdict_of(answer->claims) == Verdict::unwinnable) return false;
    if (!answer->claims.win_path) {
      const Stop reason = answer->budget.reason();
      if (reason == Stop::none) throw std::logic_error("the search for what a win needs went wrong");
      budget_.stop(reason);
      throw OutOfBudget{};
    }
    std::vector<Move>& win = wins_.emplace_back();
    for (const Choice& choice : answer->claims.win_choices) {
      win.push_back(
          {choice.action, replay(variant, win.empty() ? variant.start : win.back().next, {choice})});
    }
    return true;
  }

 private:
  static bool follows(const World& variant, const std::vector<Move>& win) {
    const State* state = &variant.start;
    for (const Move& move : win) {
      std::vector<Move> moves;
      if (ending_of(variant, *state) == nullptr) append_moves(variant, move.action, *state, moves);
      if (std::ranges::count(moves, move) == 0) return false;
      state = &move.next;
    }
    const Ending* ending = ending_of(variant, *state);
    return ending != nullptr && ending->won;
  }

  Request request_;
  Workers& workers_;
  Budget& budget_;
  std::vector<std::vector<Move>> wins_;
};

/// The facts of `variable` that do not hold at the start, and that every win brings about.
void add_needed_facts(const World& world, VariableId variable, VariantSolver& solver,
                      std::vector<std::string>& facts) {
  const Domain& values = world.domain(variable);
  const bool is_count = world.variables[variable].role == Role::fact;
  for (Value value = is_count ? 1 : 0; value < (is_count ? 2 : values.size()); ++value) {
    if ((is_count ? world.start[variable] > 0 : value == world.start[variable]) ||
        values[value].kind != DomainValue::Kind::plain)
      continue;
    World without = world;
    without.endings.insert(without.endings.begin(),
                           Ending{"avoided", false, {{variable, {is_count ? 0 : value}, is_count}}});
    if (!solver.can_win(without)) facts.push_back(is_count ? world.variables[variable].id : values[value].id);
  }
}

}  // namespace

WinNeeds needs_of_every_win(const Problem& problem, Budget& budget) {
  const World& world = problem.world;
  const World bare = without_features(world);
  VariantSolver solver(problem, budget);
  solver.can_win(bare);
  WinNeeds needs;
  for (const VariableId variable : bare.variables.ids()) {
    const Role role = bare.variables[variable].role;
    if (bare.variables[variable].is_fact()) {
      add_needed_facts(bare, variable, solver, needs.things);
      continue;
    }
    if (bare.variables[variable].is_thing() && !solver.can_win(without_thing(bare, variable)))
      needs.things.push_back(bare.variables[variable].id);
    for (Value room = 0; role == Role::room && room < bare.domain(variable).size(); ++room) {
      if (room == bare.start[variable] || !solver.can_win(without_room(bare, variable, room))) {
        needs.rooms.push_back(bare.domain(variable)[room].id);
      }
    }
  }
  return needs;
}

std::vector<NoReturn> points_of_no_return(const World& world, StateSpace& space, Effort& effort) {
  const auto room = world.room_variable();
  if (!room) return {};
  struct Cutoff {
    ValueSet from;
    ValueSet rooms;
  };
  const Domain& rooms = world.domain(*room);
  const ValueSet none(rooms.size());
  std::map<ActionId, Cutoff> losses;
  // Rooms that the player can always walk between are lost together, so one search serves them all.
  for (const Values& zone : zones_of(flatten(world, effort), effort)) {
    for (const Departure& departure : space.departures({{*room, zone}})) {
      Cutoff& loss = losses.try_emplace(departure.action, Cutoff{none, none}).first->second;
      loss.from |= departure.rooms;
      for (const Value value : zone) loss.rooms.set(value);
    }
  }
  std::vector<NoReturn> moves;
  for (const auto& [id, loss] : losses) {
    const Action& action = world.actions[id];
    moves.push_back({action.label, ids_of(rooms, values_in(loss.from)), world.locate(action.source),
                     ids_of(rooms, values_in(loss.rooms))});
  }
  return moves;
}

}  // namespace clew
