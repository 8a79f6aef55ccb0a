#include "checker/portfolio/limits/refinement.hpp"

#include <algorithm>

#include "checker/explain/own_findings.hpp"
#include "checker/portfolio/portfolio.hpp"
#include "checker/portfolio/trials.hpp"
#include "checker/verdict/decide.hpp"
#include "engine/symbolic/symbolic_engine.hpp"
#include "engine/transform/slicing.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

constexpr std::string_view kSearchingBackward = "searching backward";
constexpr std::uint64_t kRouteStepsForAWin = 4'000'000;

/// Whether rounds are counted up to an ending. Each round is over after a bounded number of moves, so no play
/// can then loop.
bool has_last_round(const World& world) {
  const auto counts_to_an_ending = [&](const Step& step) {
    return step.kind == Step::Kind::add && step.amount > 0 && step.when.empty() &&
           std::ranges::any_of(world.endings, [&](const Ending& ending) {
             return ending.is_limit && mentions(ending.when, step.variable);
           });
  };
  return std::ranges::any_of(world.actions, [&](const Action& action) {
    return action.starts_round &&
           std::ranges::any_of(action.cases.front().outcomes.front().steps, counts_to_an_ending);
  });
}

/// Claims nothing but a win, or that there is none.
Claims win_by_backward_search(const Task& task, Effort& effort) {
  Claims claims;
  try {
    const SymbolicOptions options{
        .always_shortest_up_to = 0, .route_steps = kRouteStepsForAWin, .by_invariant = true};
    const auto path = solve_symbolically(task, options, effort)->shortest_win();
    if (path) claims.set_win(task, path->trace, path->is_shortest);
    if (!path) claims.no_win = Proof::search;
  } catch (const Outpaced&) {
    claims.stopped_by = kStoppedByWork;
  } catch (const OutOfBudget&) {
    claims.stopped_by = name_of(effort.budget().reason());
  }
  return claims;
}

bool is_cut_short(const Claims& claims) {
  return claims.stopped_by && verdict_of(claims) == Verdict::inconclusive;
}

void retrace(const World& world, const Trace& trace, Finding& finding) {
  finding.trace_is_shortest = finding.trace_is_shortest && trace.size() == finding.trace.size();
  finding.trace = labels_of(world, trace);
  finding.choices = trace;
  if (const auto room = world.room_variable())
    finding.fatal.front().rooms = {world.domain(*room)[replay(world, world.start, trace)[*room]].id};
}

}  // namespace

Refinement::Refinement(const Problem& problem, bool counts_if_small, Effort* effort)
    : problem_(problem),
      world_(problem.world),
      request_(problem.request),
      counts_if_small_(counts_if_small),
      effort_(effort),
      budget_(request_.limits),
      abstraction_(world_) {
  request_.fixes = Fixes::never;
  request_.narrate = request_.thorough = false;
  for (const Ending& ending : world_.endings) {
    if (ending.is_limit && !ending.won) aside_.push_back(&ending);
  }
}

Claims Refinement::check_abstraction() {
  abstraction_.endings.clear();
  for (const Ending& ending : world_.endings) {
    if (std::ranges::count(aside_, &ending) == 0) abstraction_.endings.push_back(ending);
  }
  Request request = request_;
  // Only the first is observed.
  request_.observer = {};
  if (aside_.empty()) return check(world_, request);
  request.requirement = Requirement::ending;
  Claims claims = check(sliced(abstraction_), request);
  claims.reductions.emplace(claims.reductions.begin(), kSettingLimitsAside);
  return claims;
}

// With limits aside, all that can be asked is whether every game can end. Where no play loops, only a stall
// can keep one from ending, so that answers `win-or-loss` too. Anything else takes the whole world.
Claims Refinement::refine(Claims claims) {
  if (!claims.stopped_by && (!request_.reduce || is_small(world_))) {
    aside_.clear();
    return check_abstraction();
  }
  claims = take_up_limits(std::move(claims));
  if (aside_.empty() || problem_.requirement() == Requirement::ending) return claims;
  // What is stuck here is stuck by any requirement, but so may be a state before it.
  claims.shortest_softlock.reset();
  if (problem_.requirement() == Requirement::win_or_loss && has_last_round(world_)) return claims;
  claims.none_stuck.reset();
  claims.counts.stuck_states.reset();
  if (claims.stopped_by) return claims;
  Claims whole = check(world_, request_);
  claims.stopped_by = whole.stopped_by;
  if (is_cut_short(whole)) return claims;
  aside_.clear();
  return whole;
}

Claims Refinement::take_up_limits(Claims claims) {
  while (!aside_.empty()) {
    const bool has_only_locks = !has_stall(world_, claims.findings);
    const Ending* wanted = nullptr;
    if (!budget_.attempt([&] { wanted = keep_what_is_real(claims); })) {
      claims.retract();
      claims.set_win(world_, std::nullopt, false);
      claims.stopped_by = name_of(budget_.reason());
    }
    if (wanted == nullptr || claims.stopped_by) break;
    const auto worn = claims.win_path && has_only_locks ? wearing_down(abstraction_, *wanted) : std::nullopt;
    if (worn && verdict_of(check_variant(*worn)) == Verdict::proved) {
      claims.none_stuck = Proof::wearing_down;
      claims.counts.stuck_states = 0;
      break;
    }
    const std::vector<const Ending*> before = aside_;
    std::erase(aside_, wanted);
    Claims next = check_abstraction();
    if (is_cut_short(next)) {
      aside_ = before;
      claims.stopped_by = next.stopped_by;
      break;
    }
    claims = std::move(next);
  }
  return claims;
}

bool Refinement::is_small(const World& variant) const {
  return counts_if_small_ && is_quick_to_count(problem_.about(variant, request_));
}

Claims Refinement::check(const World& variant, Request request) {
  Problem problem = problem_.about(variant, request);
  const bool may_choose =
      request.engine == EngineChoice::automatic || request.engine == EngineChoice::symbolic_only;
  problem.is_backward = may_choose && (request.reduce || !aside_.empty()) && !is_small(variant);
  if (problem.is_backward) {
    request.engine = EngineChoice::symbolic_only;
    request.reduce = false;
  }
  Claims claims = problem.is_backward && effort_ != nullptr ? win_by_backward_search(variant, *effort_)
                                                            : claims_by_engines(problem);
  if (problem.is_backward) claims.reductions.emplace_back(kSearchingBackward);
  extend(phases_, claims.profile.phases);
  return claims;
}

/// Of the limits that would end the game in the course of `trace`, the cheapest; null if the trace is real.
const Ending* Refinement::limit_met(const Trace& trace) const {
  const Ending* cheapest = nullptr;
  for (const State& state : states_along(abstraction_, world_.start, trace)) {
    for (const Ending& ending : world_.endings) {
      if (!holds(ending.when, state)) continue;
      if (std::ranges::count(aside_, &ending) == 0) break;
      if (cheapest == nullptr || &ending > cheapest) cheapest = &ending;
    }
  }
  return cheapest;
}

/// Makes `claims` true of the whole world. Returns the limit to take up next, if that leaves something open.
const Ending* Refinement::keep_what_is_real(Claims& claims) {
  const Ending* for_win = keep_real_win(claims);
  const Ending* for_traps = keep_real_traps(claims);
  const Counts zeros = claims.counts.of_zeros();
  claims.counts = {.win_states = zeros.win_states, .stuck_states = zeros.stuck_states};
  claims.some_win = false;
  if (claims.no_win) return nullptr;
  return for_win != nullptr ? for_win : for_traps;
}

const Ending* Refinement::keep_real_win(Claims& claims) {
  if (!claims.win_path) return nullptr;
  const Trace& trace = claims.win_choices;
  if (claims.win_is_shortest) fewest_moves_to_win_ = trace.size();
  const Ending* limit = limit_met(trace);
  if (limit == nullptr && (!win_ || trace.size() <= win_->size())) win_ = trace;
  if (!win_) win_ = win_by_luck(world_, budget_);
  claims.set_win(world_, win_, win_ && win_->size() == fewest_moves_to_win_);
  return win_ ? nullptr : limit;
}

// Only a stall is sure to be stuck with every limit in force: nothing moves after it.
const Ending* Refinement::keep_real_traps(Claims& claims) {
  const Ending* wanted = nullptr;
  bool has_lock = claims.shortest_softlock == 0U;
  std::vector<Finding> real(claims.findings.begin(), claims.findings.end() - std::ssize(claims.traps()));
  for (Finding finding : claims.traps()) {
    const Stall* stall = stall_of(world_, finding);
    has_lock = has_lock || stall == nullptr;
    if (stall == nullptr) continue;
    const Ending* limit = limit_met(finding.choices);
    if (const auto lucky = limit != nullptr ? halt_by_luck(world_, stall->action, budget_) : std::nullopt) {
      retrace(world_, *lucky, finding);
      limit = nullptr;
    }
    if (limit == nullptr) real.push_back(std::move(finding));
    if (wanted == nullptr) wanted = limit;
  }
  claims.findings = std::move(real);
  if (claims.traps().empty()) claims.some_stuck.reset();
  // A lock is reported in any case, and beside a stall it cannot change the verdict.
  if (wanted == nullptr && has_lock && claims.traps().empty()) wanted = aside_.back();
  const auto is_soonest = [&](const Finding& finding) {
    return finding.trace.size() == claims.shortest_softlock;
  };
  if (std::ranges::none_of(claims.traps(), is_soonest)) claims.shortest_softlock.reset();
  return wanted;
}

World sliced(const World& world) { return world.with(slice_steps(world).value_or(world)); }

bool is_by_backward_search(const Claims& claims) {
  return std::ranges::count(claims.reductions, kSearchingBackward) > 0;
}

}  // namespace clew
