#include "checker/portfolio/bound.hpp"

#include <algorithm>
#include <set>
#include <utility>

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
  const VariableId flag = world.variables.add({"beyond the bound", "a move beyond the bound", Role::flag,
                                               world.domains.add({{"0", "0"}, {"1", "1"}})});
  world.start.push_back(0);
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

std::set<std::pair<ActionId, std::vector<std::string>>> fatal_moves_in(const Report& report) {
  std::set<std::pair<ActionId, std::vector<std::string>>> moves;
  for (const Finding& finding : report.findings) {
    for (const Finding::Fatal& move : finding.fatal) moves.emplace(move.action_id, move.rooms);
  }
  return moves;
}

}  // namespace

Report check_up_to_bound(const World& world, const std::function<Report(const World&)>& check) {
  Report report = check(world);
  if (report.requirement != name_of(Requirement::win_or_loss) || !report.can_be_ruined || !report.win_path ||
      !has_move_beyond_bound(world))
    return report;
  Report looped = check(with_loops_at_bound(world));
  const bool is_same = looped.verdict == report.verdict &&
                       looped.shortest_softlock == report.shortest_softlock &&
                       fatal_moves_in(looped) == fatal_moves_in(report);
  if (is_same || (report.verdict == Verdict::softlock && looped.verdict != Verdict::softlock)) {
    if (!report.stopped_by) report.stopped_by = looped.stopped_by;
    report.profile.seconds = looped.profile.seconds;
    return report;
  }
  // The flag doubles some states, so only the first search counted the world's own.
  looped.counts = report.counts;
  looped.counts.stuck_states.reset();
  looped.quiescent_states = report.quiescent_states;
  const auto audit = std::ranges::find(looped.checks, "determinism", &Check::name);
  if (audit != looped.checks.end() && audit->passed == true)
    *audit = *std::ranges::find(report.checks, audit->name, &Check::name);
  looped.observation.is_of_a_stand_in = true;
  return looped;
}

}  // namespace clew
