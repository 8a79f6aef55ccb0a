// Checks a large world on a smaller one: its steps are sliced, and its copies folded. Both keep the verdict
// and the shortest traces, but either can hide a fatal move. So wherever the smaller world has some, this
// makes sure that the whole one has no other, or puts back what could hide one and checks again.

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "checker/explain/needs.hpp"
#include "checker/portfolio/portfolio.hpp"
#include "checker/verdict/decide.hpp"
#include "engine/transform/copies.hpp"
#include "engine/transform/lifting.hpp"
#include "engine/transform/slicing.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

/// The findings that have a fatal move, and then the ruins.
std::vector<const Finding*> mistakes_of(const Claims& claims) {
  std::vector<const Finding*> mistakes;
  for (const Finding& finding : claims.traps()) mistakes.push_back(&finding);
  for (std::size_t i = 0; claims.ruins && i < claims.ruins->size(); ++i)
    mistakes.push_back(&(*claims.ruins)[i]);
  return mistakes;
}

enum class Damage { strands, ruins, cuts_off };
/// An action, a room that it is taken in, what it does there, and the room that it cuts off, if any.
using Harms = std::set<std::tuple<std::string, std::string, Damage, std::string>>;

Harms harms_of(const Claims& claims) {
  Harms harms;
  const std::vector<const Finding*> mistakes = mistakes_of(claims);
  for (std::size_t i = 0; i < mistakes.size(); ++i) {
    const Damage damage = i < claims.traps().size() ? Damage::strands : Damage::ruins;
    for (const Finding::Fatal& move : mistakes[i]->fatal) {
      for (const std::string& room : move.rooms) harms.emplace(move.action, room, damage, "");
    }
  }
  for (const NoReturn& move : claims.no_return.value_or(std::vector<NoReturn>())) {
    for (const std::string& room : move.from) {
      for (const std::string& lost : move.rooms_lost)
        harms.emplace(move.action, room, Damage::cuts_off, lost);
    }
  }
  return harms;
}

class Slicer {
 public:
  explicit Slicer(const Problem& problem)
      : problem_(problem), world_(problem.world), request_(problem.request) {
    for (const VariableId variable : world_.variables.ids()) {
      if (std::ranges::count(request_.observer.variables, world_.variables[variable].id) > 0)
        projected_.push_back(variable);
    }
    unfolded_ = projected_;
  }

  std::optional<Claims> run() && {
    std::optional<Claims> claims = check_smaller();
    // A checkpoint holds the search of one world.
    request_.resources.checkpoint = nullptr;
    while (claims && !claims->stopped_by && !claims->flaw &&
           (restore_detours(*claims) || unfold_things(*claims))) {
      std::optional<Claims> next = check_smaller();
      // What the last one found is real.
      if (next && next->stopped_by) {
        claims->stopped_by = next->stopped_by;
        claims->profile = std::move(next->profile);
      } else {
        claims = std::move(next);
      }
    }
    return claims;
  }

 private:
  /// A room in which an action is offered, a variable that it sets, and the value.
  using Assignment = std::tuple<std::string, VariableId, Value>;

  std::optional<Claims> check_smaller() {
    // Slicing drops an action for its detours alone.
    World plain = world_;
    for (const ActionId id : restored_) {
      for (Case& option : plain.actions[id].cases) option.detour.clear();
    }
    std::optional<Task> sliced = slice_steps(plain, projected_);
    std::vector<std::string> passes;
    if (sliced) passes.emplace_back(kSlicing);
    smaller_ = sliced ? plain.with(std::move(*sliced)) : std::move(plain);
    for (const ActionId id : restored_) {
      for (std::size_t i = 0; i < smaller_.actions[id].cases.size(); ++i)
        smaller_.actions[id].cases[i].detour = world_.actions[id].cases[i].detour;
    }
    folded_ = fold_copies(smaller_, unfolded_);
    if (!folded_.empty()) passes.emplace_back(kFoldingCopies);
    return passes.empty() ? std::nullopt : check(world_, smaller_, request_, std::move(passes));
  }

  /// Gives nothing if the claims about `slice`, which `passes` have made, may not be true of `whole`.
  [[nodiscard]] std::optional<Claims> check(const World& whole, const World& slice, const Request& request,
                                            std::vector<std::string> passes) const {
    Problem problem = problem_.about(slice, request);
    problem.unsliced = &whole;
    problem.passes = std::move(passes);
    const std::unique_ptr<EngineRun> answer = take_turns(problem);
    // Where the slice must lose, the world may loop by moves that were sliced away.
    if (problem.requirement() == Requirement::win_or_loss && answer->claims.can_be_ruined)
      return std::nullopt;
    answer->claims = follow_up(*answer);
    answer->guard([&] {
      answer->claims.for_each_trace(
          [&](Trace& trace, bool /*to_an_ending*/) { trace = lift_from_slice(whole, slice, trace); });
    });
    if (answer->claims.flaw) answer->claims.retract();
    return std::move(answer->claims);
  }

  /// An action was dropped if others do the same, so it may do harm wherever they do. Returns whether any
  /// may.
  bool restore_detours(const Claims& claims) {
    std::map<std::string, std::set<std::string>> harmful;
    for (const auto& [action, room, damage, lost] : harms_of(claims)) harmful[action].insert(room);
    const auto does_harm = [&](const Action& action) {
      const auto rooms = harmful.find(action.label);
      return rooms != harmful.end() && std::ranges::any_of(rooms_of(action), [&](const std::string& room) {
               return rooms->second.contains(room);
             });
    };
    std::set<Assignment> harmful_writes;
    for (const Action& action : smaller_.actions) {
      if (does_harm(action)) harmful_writes.merge(writes_of(action));
    }
    const std::size_t before = restored_.size();
    for (const ActionId id : world_.actions.ids()) {
      if (smaller_.actions[id].cases.empty() && has_detour(world_.actions[id]) &&
          std::ranges::any_of(writes_of(world_.actions[id]),
                              [&](const Assignment& one) { return harmful_writes.contains(one); }))
        restored_.insert(id);
    }
    return restored_.size() > before;
  }

  [[nodiscard]] std::set<Assignment> writes_of(const Action& action) const {
    std::set<std::pair<VariableId, Value>> assignments;
    for (const Case& option : action.cases) {
      for (const Outcome& outcome : option.outcomes) {
        for (const Step& step : outcome.steps) {
          if (step.kind == Step::Kind::set && !step.is_incidental)
            assignments.emplace(step.variable, step.value);
        }
      }
    }
    std::set<Assignment> writes;
    for (const std::string& room : rooms_of(action)) {
      for (const auto& [variable, value] : assignments) writes.emplace(room, variable, value);
    }
    return writes;
  }

  [[nodiscard]] std::vector<std::string> rooms_of(const Action& action) const {
    if (!room_) return {};
    const Domain& all = world_.domain(*room_);
    const auto test = std::ranges::find(action.offered, *room_, &Test::variable);
    const bool is_tied = test != action.offered.end() && !test->negated && !test->same_as;
    return ids_of(all, is_tied ? test->values : values_between(0, static_cast<Value>(all.size())));
  }

  /// The folded things that a cause of `move` speaks of; all of them, if some cause is not listed.
  [[nodiscard]] std::vector<VariableId> things_in(const Finding::Fatal& move) const {
    std::vector<VariableId> things = folded_;
    std::erase_if(things, [&](VariableId thing) {
      return !move.has_more_causes && std::ranges::none_of(move.conditions, [&](const Condition& cause) {
        return mentions(cause, thing);
      });
    });
    return things;
  }

  /// Returns whether copies may do harm that `claims` does not list. copies.hpp has the argument.
  bool unfold_things(Claims& claims) {
    const auto turns_on_things = [&](const Finding* mistake) {
      return std::ranges::any_of(mistake->fatal,
                                 [&](const Finding::Fatal& move) { return !things_in(move).empty(); });
    };
    // A ruin is left out, causes and all, if its moves also strand the player.
    const bool lacks_causes = claims.no_return || (claims.ruins && !claims.traps().empty());
    if (folded_.empty() || (!lacks_causes && std::ranges::none_of(mistakes_of(claims), turns_on_things)))
      return false;

    Request request = request_;
    request.fixes = Fixes::never;
    request.needs = request.narrate = request.profile = request.audit_whole = false;
    request.observer = {};
    World spared = smaller_.with(with_spare_copies(smaller_, folded_));
    spared.endings_are_neutral = false;
    std::optional<Claims> bound = check(spared, spared, request, {});
    if (bound) {
      claims.profile.phases.push_back(
          {"copies", claims.profile.seconds, bound->profile.seconds - claims.profile.seconds});
      claims.profile.seconds = bound->profile.seconds;
      claims.stopped_by = bound->stopped_by;
      if (claims.stopped_by) return false;
    }
    std::vector<VariableId> suspects = folded_;
    if (bound && verdict_of(*bound) == verdict_of(claims)) {
      suspects = things_behind_new_harms(claims, *bound);
      doubt_lengths(claims.findings, bound->findings, claims.shortest_softlock);
      if (claims.ruins && bound->ruins) doubt_lengths(*claims.ruins, *bound->ruins, std::nullopt);
    }
    for (const VariableId id : world_.variables.ids()) {
      const Variable& variable = world_.variables[id];
      if (variable.role == Role::floor && std::ranges::count(suspects, variable.thing) > 0)
        unfolded_.push_back(id);
    }
    return !suspects.empty();
  }

  [[nodiscard]] std::vector<VariableId> things_behind_new_harms(const Claims& claims,
                                                                const Claims& bound) const {
    const Harms known = harms_of(claims);
    std::set<std::string> new_actions;
    for (const auto& harm : harms_of(bound)) {
      if (!known.contains(harm)) new_actions.insert(std::get<0>(harm));
    }
    new_actions.erase(kSpareCopy);
    if (new_actions.empty()) return {};
    std::vector<VariableId> things;
    for (const Finding* mistake : mistakes_of(bound)) {
      for (const Finding::Fatal& move : mistake->fatal) {
        if (new_actions.contains(move.action)) extend(things, things_in(move));
      }
    }
    return things.empty() ? folded_ : things;
  }

  /// The `soonest` mistake is as soon with copies. Any other is known to be only if it is so in `bound`.
  static void doubt_lengths(std::vector<Finding>& mistakes, const std::vector<Finding>& bound,
                            std::optional<std::size_t> soonest) {
    std::map<ActionId, std::size_t> fewest_moves;
    for (const Finding& mistake : bound) {
      for (const Finding::Fatal& move : mistake.fatal)
        fewest_moves[move.action_id] = mistake.trace_is_shortest ? mistake.trace.size() : 0;
    }
    for (Finding& mistake : mistakes) {
      const auto may_come_sooner = [&](const Finding::Fatal& move) {
        return fewest_moves[move.action_id] < mistake.trace.size();
      };
      if (mistake.trace.size() != soonest && std::ranges::any_of(mistake.fatal, may_come_sooner))
        mistake.trace_is_shortest = false;
    }
  }

  const Problem& problem_;
  const World& world_;
  Request request_;
  std::optional<VariableId> room_ = world_.room_variable();
  std::vector<VariableId> projected_;  ///< What a map shows.
  std::vector<VariableId> unfolded_;   ///< Those, and the floors of the things that must keep their copies.
  std::set<ActionId> restored_;
  World smaller_;
  std::vector<VariableId> folded_;
};

}  // namespace

std::optional<Claims> claims_by_slices(const Problem& problem) { return Slicer(problem).run(); }

}  // namespace clew
