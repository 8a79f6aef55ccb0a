// The claims of an engine that sets out to see every state. If a limit cuts it short, it makes fewer.

#include "checker/explain/findings.hpp"
#include "checker/explain/own_findings.hpp"
#include "checker/explain/questions.hpp"
#include "checker/explain/warnings.hpp"
#include "checker/portfolio/portfolio.hpp"
#include "engine/analysis/possible_values.hpp"
#include "engine/heuristic/greedy_win.hpp"

namespace clew {
namespace {

void find_shortest_win(EngineRun& run) {
  auto path = run.space->shortest_win();
  if (!path && !run.space->is_complete()) {
    if (auto trace = find_any_win(run.problem.world, run.budget)) path = Path{std::move(*trace), false};
  }
  if (path) run.claims.win_ending = run.claim_win(path->trace, path->is_shortest).id;
}

/// No win was seen, but that does not always mean that there is none.
void rule_out_win(EngineRun& run) {
  const Problem& problem = run.problem;
  const bool is_complete = run.space->is_complete();
  const ValueSets possible = possible_values(problem.world);
  if (!is_complete && may_meet(problem.world, Requirement::win, possible)) return;
  run.claim_no_win(is_complete ? Proof::search : Proof::relaxation);
  const auto ever_holds = [&](const Condition& condition) {
    return !is_complete || run.space->ever_holds(condition);
  };
  const auto is_hopeless = [&, &world = problem.whole_world()](const State& state) {
    run.budget.require();
    return !may_meet(world, Requirement::win, possible_values(world, sets_of(world, state)));
  };
  run.phase("root-cause", [&] {
    auto root = problem.opening.has_new_goals ? std::nullopt : own_root_cause(problem.world, ever_holds);
    if (!root)
      root = root_cause(problem.world, is_complete ? run.space->values_reached() : possible, ever_holds);
    if (problem.has_moves() && !is_hopeless(problem.opening.start_of_game))
      blame_move(problem, first_hopeless_move(problem.opening, is_hopeless), *root);
    run.claims.findings.push_back(std::move(*root));
  });
}

void find_softlocks(EngineRun& run) {
  const World& world = run.problem.world;
  const Requirement requirement = run.problem.requirement();
  StateSpace& space = *run.space;
  Claims& claims = run.claims;
  std::optional<CauseFinder> causes;
  std::optional<Finding> shallow;
  // This goes first, since it is quick and the pass over a huge graph may not fit in the grace.
  if (!space.is_complete() && !claims.no_win) {
    causes.emplace(world, requirement, run.budget);
    run.phase("probe", [&] { shallow = find_shallow_trap(world, requirement, *causes, run.budget); });
  }
  std::optional<Distance> depth;
  run.phase("reverse", [&] {
    space.find_stuck(requirement);
    claims.can_be_ruined = space.has_doomed_but_safe();
    depth = space.stuck_depth();
  });
  claims.counts = space.counts();
  if (depth || shallow || claims.counts.stuck_states > 0U) claims.some_stuck = Proof::search;
  if (depth && depth->is_least) claims.shortest_softlock = depth->moves;
  if (depth && depth->moves > 0 && (!shallow || depth->moves <= shallow->trace.size())) {
    if (!causes) causes.emplace(world, requirement, run.budget);
    run.phase("findings", [&] {
      if (!find_mistakes(run.problem, space, *causes, run.budget, claims.findings)) run.fall_short();
    });
  }
  if (shallow && claims.findings.empty()) claims.findings.push_back(std::move(*shallow));
}

void survey_features(EngineRun& run) {
  const World& world = run.problem.world;
  Claims& claims = run.claims;
  const FeaturesMet& met = claims.perhaps_met.emplace(run.space->features_met());
  claims.unreachable_rooms = rooms_unmet(world, met);
  if (!world.glossary.at_rest.empty()) claims.quiescent_states = run.space->blocked_states();
  if (!run.problem.opening.is_of_a_part()) warn_of_unmet(world, met, claims.diagnostics);
}

void examine_states(EngineRun& run) {
  const Problem& problem = run.problem;
  const bool has_a_win = names_a_win(problem.world);
  StateSpace& space = *run.space;
  Claims& claims = run.claims;
  claims.counts = space.counts();
  const bool win_is_settled = run.phase("trace", [&] { find_shortest_win(run); });
  if (problem.until == Until::first_win && claims.win_path) return;
  if (!space.is_complete()) run.fall_short();
  if (has_a_win && win_is_settled && !claims.win_path) rule_out_win(run);
  if (problem.until == Until::first_win) return;

  if (has_a_win) find_softlocks(run);
  if (space.is_complete()) run.phase("coverage", [&] { survey_features(run); });
  if (space.is_complete() && problem.world.endings_are_neutral)
    run.phase("endings", [&] { survey_endings(problem, space, claims); });
  run.phase("audit", [&] {
    const Audit audit = space.audit(problem.request.audit_whole);
    claims.audit = {audit.states, audit.agreed,
                    problem.unsliced == nullptr && claims.counts.states == audit.states};
    if (!audit.agreed) claims.flaw = "the engine and the interpreter disagree";
  });
  word_own_findings(problem.world, claims.findings);
  if (!run.is_whole() || claims.no_win || claims.some_stuck) return;
  claims.is_explored = !has_a_win;
  if (has_a_win) claims.none_stuck = Proof::search;
}

}  // namespace

void claim_from_states(EngineRun& run, const std::function<std::unique_ptr<StateSpace>()>& search) {
  run.phase("explore", [&] { run.space = search(); });
  if (run.space) run.guard([&] { examine_states(run); });
  run.effort.always_go_on();
  if (!run.space) return run.fall_short();
  Claims& claims = run.claims;
  claims.engine = run.space->engine();
  claims.profile.seen = run.space->extent();
  const EngineCost cost = run.space->cost(false);
  claims.profile.diagrams = cost.diagrams;
  claims.profile.external = cost.external;
  claims.some_win = claims.counts.win_states > 0U;
  if (run.problem.unsliced != nullptr) claims.counts = claims.counts.of_zeros();
}

}  // namespace clew
