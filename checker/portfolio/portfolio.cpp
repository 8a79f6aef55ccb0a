#include "checker/portfolio/portfolio.hpp"

#include <cmath>

#include "checker/explain/dead_ends.hpp"
#include "checker/explain/findings.hpp"
#include "checker/explain/fixes.hpp"
#include "checker/explain/questions.hpp"
#include "checker/portfolio/profiler.hpp"
#include "checker/portfolio/trials.hpp"
#include "checker/verdict/decide.hpp"
#include "engine/analysis/possible_values.hpp"
#include "engine/transform/slicing.hpp"

namespace clew {
namespace {

// Things that can each lie anywhere defeat the diagrams early.
constexpr double kMostBitsSearchedFirst = 40;
constexpr double kMostBitsSearchedWhole = 64;

/// Steps with conditions are slow in both engines, so a world that has them is counted only if it is small.
bool is_worth_slicing(const Problem& problem) {
  return problem.request.reduce && has_conditional_steps(problem.world) && !is_quick_to_count(problem);
}

bool is_settled(const Claims& claims) {
  return !claims.stopped_by && verdict_of(claims) != Verdict::inconclusive;
}

void observe(EngineRun& run) {
  const Problem& problem = run.problem;
  const Report report = decide(problem.request, problem.opening, &problem.world, run.claims);
  problem.request.observer.look({problem.world, report, run.space.get(), run.effort, run.claims.diagnostics},
                                run.claims.observation.result);
}

}  // namespace

Claims claims_about(const Problem& problem) {
  const bool has_limits = std::ranges::any_of(problem.world.endings, &Ending::is_limit);
  return has_limits && names_a_win(problem.world) ? claims_with_limits_aside(problem)
                                                  : claims_up_to_bound(problem);
}

Claims claims_by_engines(const Problem& problem) {
  if (const Witnesses witnesses = witnesses_for(problem.world, problem.request);
      witnesses != Witnesses::none) {
    EngineRun run(problem, problem.request.limits);
    claim_from_witnesses(run);
    Claims claims = follow_up(run);
    if (witnesses == Witnesses::only || claims.stopped_by != name_of(Stop::capacity)) return claims;
  }
  if (auto claims = is_worth_slicing(problem) ? claims_by_slices(problem) : std::nullopt)
    return std::move(*claims);
  return follow_up(*take_turns(problem));
}

Witnesses witnesses_for(const World& world, const Request& request) {
  if (request.engine != EngineChoice::automatic)
    return request.engine == EngineChoice::witness_only ? Witnesses::only : Witnesses::none;
  if (world.subgoals.empty()) return Witnesses::none;
  double bits = 0;
  for (const ValueSet& values : possible_values(world))
    bits += std::log2(static_cast<double>(values.count()));
  if (bits > kMostBitsSearchedWhole) return Witnesses::only;
  return bits > kMostBitsSearchedFirst ? Witnesses::first : Witnesses::none;
}

Claims follow_up(EngineRun& run) {
  const Problem& problem = run.problem;
  const World& world = problem.world;
  const Request& request = problem.request;
  Claims& claims = run.claims;
  const bool has_all_states = run.space && problem.until == Until::exhausted && is_settled(claims);
  const bool is_by_routes = claims.engine == kWitnessEngine;
  const bool has_all_routes =
      is_by_routes && (!claims.stopped_by || claims.stopped_by == name_of(Stop::capacity));

  if (has_all_states && request.no_return)
    run.phase("no-return", [&] { claims.no_return = points_of_no_return(world, *run.space, run.effort); });
  std::vector<Remedies> remedies;
  if (has_all_states && wants_fixes(request, world, claims))
    run.phase("guards", [&] { remedies = remedies_for(world, claims, *run.space); });
  // The witness engine has counted its own, since they may settle its verdict.
  if (!is_by_routes && is_settled(claims) && !world.subgoals.empty()) {
    run.phase("losses", [&] {
      const RelaxedTask relaxed = relax(problem.whole_world(), run.budget);
      count_losses(problem, Planner(relaxed, run.budget), claims);
    });
  }
  if ((has_all_states || has_all_routes) && request.observer.look) run.phase("maps", [&] { observe(run); });
  if (has_all_states && request.thorough && claims.endings && request.win.empty())
    run.phase("misses", [&] { judge_endings(world, *run.space, *claims.endings); });
  if (has_all_states && request.thorough && problem.requirement() == Requirement::ending && claims.win_path) {
    claims.ruins.emplace();
    if (claims.can_be_ruined)
      run.phase("ruins", [&] { list_ruins(problem, *run.space, run.budget, claims); });
  }
  if (claims.flaw) claims.retract();
  if (request.narrate) narrate(world, claims, request.limits);
  stop_clock(claims.profile, run.budget, problem.workers);
  // After the clock has stopped, so that the profile does not measure itself.
  if (request.profile && claims.engine && !is_by_routes) add_detail(run);
  run.release();

  // These make searches of their own, which need the memory.
  const double paused = run.budget.seconds();
  if (!remedies.empty()) run.phase("fixes", [&] { try_remedies(problem, remedies, claims, run.budget); });
  if (has_all_states && request.needs && claims.win_path)
    run.phase("needs", [&] { claims.needs = needs_of_every_win(problem, run.budget); });
  claims.profile.seconds += run.budget.seconds() - paused;
  if (claims.flaw) claims.retract();
  return std::move(claims);
}

}  // namespace clew
