// Under win-or-loss, a loss is forced only if no play goes on for ever. A bound leaves out the very moves by
// which it could, such as one more night's sleep, so each of those must count as a loop.

#include <algorithm>
#include <set>
#include <utility>

#include "checker/portfolio/portfolio.hpp"
#include "checker/verdict/decide.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

bool has_move_beyond_bound(const World& world) {
  return std::ranges::any_of(world.actions, [](const Action& action) {
    return std::ranges::any_of(action.cases, &Case::is_beyond_bound);
  });
}

/// Each move beyond the bound turns a flag that nothing else reads. That makes a loop, and no state wins or
/// loses that did not.
World with_loops_at_bound(World world) {
  const VariableId flag =
      add_variable(world, {"beyond the bound", "a move beyond the bound"}, domain_of({"0", "1"}));
  for (Action& action : world.actions) {
    std::vector<Case> cases;
    for (Case& option : action.cases) {
      if (option.is_beyond_bound) {
        cases.push_back(certain(joined(option.when, {equals(flag, 0, option.source)}),
                                {assign(flag, 1, option.source)}, option.source));
        option.outcomes = {{{assign(flag, 0, option.source)}}};
      }
      cases.push_back(std::move(option));
    }
    action.cases = std::move(cases);
  }
  return world;
}

std::set<std::pair<ActionId, std::vector<std::string>>> fatal_moves_in(const Claims& claims) {
  std::set<std::pair<ActionId, std::vector<std::string>>> moves;
  for (const Finding& finding : claims.findings) {
    for (const Finding::Fatal& move : finding.fatal) moves.emplace(move.action_id, move.rooms);
  }
  return moves;
}

}  // namespace

Claims claims_up_to_bound(const Problem& problem) {
  Claims claims = claims_by_engines(problem);
  if (problem.requirement() != Requirement::win_or_loss || !claims.can_be_ruined || !claims.win_path ||
      !has_move_beyond_bound(problem.world))
    return claims;
  Claims looped = claims_by_engines(problem.about(with_loops_at_bound(problem.world), problem.request));
  const bool is_same = verdict_of(looped) == verdict_of(claims) &&
                       looped.shortest_softlock == claims.shortest_softlock &&
                       fatal_moves_in(looped) == fatal_moves_in(claims);
  if (is_same || (verdict_of(claims) == Verdict::softlock && verdict_of(looped) != Verdict::softlock)) {
    if (!claims.stopped_by) claims.stopped_by = looped.stopped_by;
    claims.profile.seconds = looped.profile.seconds;
    return claims;
  }
  // The flag doubles some states, so only the first search counted the world's own.
  looped.counts = claims.counts;
  looped.counts.stuck_states.reset();
  looped.quiescent_states = claims.quiescent_states;
  if (looped.audit.agreed && looped.audit.states > 0) looped.audit = claims.audit;
  looped.observation.is_of_a_stand_in = true;
  return looped;
}

}  // namespace clew
