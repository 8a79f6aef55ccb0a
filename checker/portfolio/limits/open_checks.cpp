// A world with limits has checks of its own. The first check with the limits aside finds the locks. Random
// games show much of the rest, and each question that is still open is put as a variant of the world that can
// be won just if the thing happens with all limits in force.

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "checker/explain/findings.hpp"
#include "checker/explain/own_findings.hpp"
#include "checker/explain/warnings.hpp"
#include "checker/portfolio/limits/refinement.hpp"
#include "checker/portfolio/portfolio.hpp"
#include "checker/portfolio/profiler.hpp"
#include "checker/verdict/decide.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"

namespace clew {
namespace {

// For all the open questions together, unless a time limit is given. It is some seconds' work.
constexpr std::uint64_t kStepsForOpenChecks = 40'000'000;
constexpr std::size_t kMostValuesOfACheapLimit = 32;
// Each is a whole check. If the causes are still not all known then, the answer is left open.
constexpr int kMostSearchesForLocks = 8;

/// `world` with no win. An ending that is added after its own holds only where the game would have gone on.
World without_wins(World world) {
  for (Ending& ending : world.endings) ending.won = false;
  world.requirement = Requirement::ending;
  world.features.clear();
  world.own_checks.clear();
  for (Action& action : world.actions) {
    for (Case& option : action.cases) option.shows.clear();
  }
  return world;
}

World won_by_meeting(const World& world, const std::vector<FeatureId>& wanted) {
  World variant = without_wins(world);
  const VariableId shown = add_variable(variant, {"shown", "shown", Role::mark}, Domain(2));
  variant.endings.insert(variant.endings.begin(), {"shown", true, {equals(shown, 1, {})}});
  for (const FeatureId id : wanted) {
    const std::vector<ActionId> actions = actions_showing(world, id);
    for (const ActionId action : actions) {
      for (std::size_t i = 0; i < world.actions[action].cases.size(); ++i) {
        if (std::ranges::count(world.actions[action].cases[i].shows, id) == 0) continue;
        for (Outcome& outcome : variant.actions[action].cases[i].outcomes)
          outcome.steps.push_back(assign(shown, 1, {}));
      }
    }
    if (!actions.empty()) continue;
    const Feature& feature = world.features[id];
    for (const Condition& way : feature.ways) {
      variant.endings.insert(
          feature.kind == Feature::Kind::room ? variant.endings.begin() : variant.endings.end(),
          {feature.id, true, way});
    }
  }
  return variant;
}

/// `trace` is of a variant that passes over some stalls. In `world`, play must carry on from them.
Trace carrying_on(const World& world, const Trace& trace) {
  Trace whole;
  State state = world.start;
  for (const Choice& choice : trace) {
    if (case_taken(world.actions[choice.action], state) == nullptr) {
      // The other move stops play.
      const std::vector<Move> moves = moves_from(world, state);
      if (moves.empty()) throw std::logic_error("a trace past a stall breaks off");
      whole.push_back({moves.back().action});
      state = moves.back().next;
    }
    whole.push_back(choice);
    state = replay(world, std::move(state), {choice});
  }
  return whole;
}

/// The last move of `trace` comes to `stall`, though perhaps to another one first.
Finding finding_at(const World& world, const Stall& stall, Trace trace) {
  trace.push_back({moves_from(world, replay(world, world.start, trace)).at(0).action});
  const FatalMove halt = last_move_of(world, trace);
  const VariableId status = world.actions[stall.action].offered.front().variable;
  Finding finding = make_finding(world, halt, trace, {equals(status, halt.to[status], {})}, stall.cause);
  finding.fatal.front().action_id = stall.action;
  finding.fatal.front().location = world.locate(world.actions[stall.action].source);
  return finding;
}

class OpenChecks {
 public:
  OpenChecks(const Problem& problem, Refinement& refinement) : problem_(problem), refinement_(refinement) {}

  /// `first` are the claims with all limits aside.
  void find_locks(const Claims& first) {
    // Another ending would hide a lock, and so might a stall, since not every fatal move is listed.
    const bool is_enough =
        (refinement_.aside().size() + 1 == world_.endings.size() && !has_stall(world_, first.findings)) ||
        first.no_win || first.stopped_by;
    const Claims endless = is_enough ? first : refinement_.check_variant(endless_world());
    const Verdict verdict = verdict_of(endless);
    for (const Finding& finding : endless.traps()) {
      if (stall_of(world_, finding) != nullptr) continue;
      std::optional<Finding> real = is_real(finding.choices) ? std::optional(finding) : std::nullopt;
      if (!real) {
        (void)budget_.attempt([&] {
          if (const auto trace = trap_by_luck(world_, finding.conditions(), budget_))
            real = lock_along(finding, *trace);
        });
      }
      real ? locks_.push_back(std::move(*real)) : late_locks_.push_back(finding);
    }
    if (!locks_.empty() && (is_by_backward_search(endless) || !late_locks_.empty())) {
      locks_.back().why.push_back(
          {"a lock that is harder to reach may not be listed, so check again once this one is mended", {}});
    }
    own_.is_locked_from_the_start = verdict == Verdict::unwinnable;
    const bool is_accounted_for = verdict == Verdict::softlock && (!locks_.empty() || !late_locks_.empty());
    locks_are_known_ = own_.is_locked_from_the_start ||
                       (!endless.stopped_by && (verdict == Verdict::proved || is_accounted_for));
  }

  /// Decides what `claims`, which are true of the whole world, leave open. The locks and stalls become
  /// findings.
  void add_to(Claims& claims) && {
    if (claims.perhaps_met) settle(claims);
    // A stall may have been given another trace since it was worded.
    word_stalls(world_, claims.findings);
    for (const Finding& lock : late_locks_) {
      claims.diagnostics.push_back(
          {Severity::warning, "late-lock",
           fmt::format("{} can put the win out of reach; no game was found that gets so far before a limit",
                       in_quotes(lock.fatal.front().action)),
           lock.fatal.front().location, fmt::format("it does so when {}", lock.cause)});
    }
    if (!locks_.empty() || (locks_are_known_ && late_locks_.empty())) own_.has_lock = !locks_.empty();
    for (Finding& lock : locks_) {
      if (std::ranges::count(claims.findings, lock.headline, &Finding::headline) == 0)
        claims.findings.push_back(std::move(lock));
    }
    std::ranges::stable_sort(claims.findings, {},
                             [](const Finding& finding) { return finding.trace.size(); });
    claims.own = std::move(own_);
  }

 private:
  /// Play never stops at a stall, and ends only in the world's first win, or in those that were asked for.
  [[nodiscard]] World endless_world() const {
    World endless = world_;
    std::erase_if(endless.endings, [](const Ending& ending) { return !ending.won; });
    if (problem_.request.win.empty()) endless.endings.resize(1);
    for (const OwnCheck& check : world_.own_checks) {
      for (const Stall& stall : check.stalls) endless.actions[stall.action].cases.clear();
    }
    return sliced(endless);
  }

  /// Whether the game goes on to the end of `trace`, and beyond.
  [[nodiscard]] bool is_real(const Trace& trace) const {
    State state = world_.start;
    for (auto choice = trace.begin(); ending_of(world_, state) == nullptr;
         state = replay(world_, std::move(state), {*choice++})) {
      if (choice == trace.end()) return true;
    }
    return false;
  }

  /// `lock` again, with `trace`, which ends in one of its causes.
  Finding lock_along(const Finding& lock, const Trace& trace) {
    const FatalMove move = last_move_of(world_, trace);
    const std::vector<Condition> causes = lock.conditions();
    const Condition& cause =
        *std::ranges::find_if(causes, [&](const Condition& one) { return holds(one, move.to); });
    std::vector real{finding_for(world_, move, trace, cause, CauseFinder(world_, Requirement::win, budget_))};
    for (const Finding::Fatal& other : lock.fatal) {
      if (other.action_id != move.choice.action) real.front().fatal.push_back(other);
    }
    word_own_findings(world_, real);
    return std::move(real.front());
  }

  void settle(Claims& claims) {
    is_counted_ = claims.reductions.empty();
    try {
      note_features(claims);
      settle_stalls(claims);
      if (locks_.empty() && !late_locks_.empty()) settle_locks();
      settle_features(claims);
    } catch (const OutOfBudget&) {
      own_.stopped_by = name_of(budget_.reason());
    }
    if (!claims.stopped_by && own_.stopped_by != kStoppedByWork) claims.stopped_by = own_.stopped_by;
    claims.unreachable_rooms = rooms_unmet(world_, *claims.perhaps_met);
    if (rooms_unmet(world_, own_.surely_met) != claims.unreachable_rooms) claims.unreachable_rooms.reset();
  }

  /// Those that the count, the win or random games show to be met.
  void note_features(const Claims& claims) {
    std::vector<FeatureId> unseen;
    for (const FeatureId id : world_.features.ids()) {
      if (!(*claims.perhaps_met)[id]) continue;
      if (is_counted_ && actions_showing(world_, id).empty()) {
        own_.surely_met[id] = true;
      } else if (world_.features[id].kind != Feature::Kind::stall) {
        unseen.push_back(id);
      }
    }
    note_features_along(world_, claims.win_choices, unseen, own_.surely_met);
    note_features_by_luck(world_, unseen, own_.surely_met, budget_);
  }

  /// With all limits in force. It claims a win, or that there is none, or neither.
  Claims search_for_win(World variant) {
    Claims found;
    if (is_counted_) {
      found = refinement_.check_variant(variant);
    } else {
      // Random games have failed, so a limit is most likely in the way. The first is dear to count.
      const auto first = std::ranges::find(variant.endings, true, &Ending::is_limit);
      for (auto ending = first; ending != variant.endings.end(); ++ending) {
        if (ending != first && ending->is_limit)
          ending->is_limit = variant.domain(ending->when.front().variable).size() > kMostValuesOfACheapLimit;
      }
      const Request request = refinement_.bare_request();
      const Problem problem = problem_.about(variant, request);
      Refinement for_a_win(problem, false, &effort_);
      found = for_a_win.refine(for_a_win.check_abstraction());
    }
    if (!found.win_path && !found.no_win) own_.stopped_by = found.stopped_by;
    return found;
  }

  /// Of the endings that `variant` has after the world's own, the position of the one that `win` leads to.
  [[nodiscard]] std::size_t added_ending(const World& variant, const Trace& win) const {
    return static_cast<std::size_t>(ending_of(variant, replay(variant, variant.start, win)) -
                                    &variant.endings[world_.endings.size()]);
  }

  /// The rooms, and the features of each own check unless one has failed it already.
  void settle_features(Claims& claims) {
    const auto may_be_met = [&](FeatureId id) -> bool { return (*claims.perhaps_met)[id]; };
    std::vector<FeatureId> open;
    for (const FeatureId id : world_.features.ids()) {
      if (world_.features[id].kind == Feature::Kind::room) open.push_back(id);
    }
    for (const OwnCheck& check : world_.own_checks) {
      // Of features that come one after another, only the first that is never met is a fault.
      if (!problem_.opening.is_of_a_part() &&
          (check.locks || std::ranges::all_of(check.features, may_be_met)))
        extend(open, check.features);
    }
    const auto is_decided = [&](FeatureId id) { return own_.surely_met[id] || !may_be_met(id); };
    for (std::erase_if(open, is_decided); !open.empty();) {
      const Claims found = search_for_win(won_by_meeting(world_, open));
      if (found.no_win) strike_out(open, claims);
      if (!found.win_path) return;
      note_features_along(world_, found.win_choices, open, own_.surely_met);
      if (std::erase_if(open, is_decided) == 0) throw std::logic_error("a trace to a feature meets none");
    }
  }

  void strike_out(const std::vector<FeatureId>& never_met, Claims& claims) const {
    World reworded = world_;
    FeaturesMet others(world_.features.size(), true);
    for (const FeatureId id : never_met) {
      (*claims.perhaps_met)[id] = others[id] = false;
      const OwnCheck* check = own_check_of(world_, id);
      const OwnCheck words = check != nullptr ? *check : OwnCheck();
      reworded.features[id].ways.clear();
      reworded.features[id].why_wayless = is_counted_ ? words.why_missed : words.why_missed_uncounted;
    }
    warn_of_unmet(reworded, others, claims.diagnostics);
  }

  /// Those that have no finding yet, and those that only ever come in one move with another.
  void settle_stalls(Claims& claims) {
    std::vector<const Stall*> unfound;
    for (const OwnCheck& check : world_.own_checks) {
      for (const Stall& stall : check.stalls) unfound.push_back(&stall);
    }
    std::vector<const Stall*> open;
    World variant = without_wins(world_);
    // Without the steps that come to `found`, those after them in the same move have their turn.
    const auto pass_over = [&](const Stall& found) {
      const auto is_found = [&](const Step& step) { return comes_to(world_, found, step); };
      for (Action& action : variant.actions) {
        for (Case& option : action.cases) {
          std::vector<Step>& steps = option.outcomes.front().steps;
          for (auto step = std::ranges::find_if(steps, is_found); step != steps.end(); ++step) {
            const auto hidden = std::ranges::find_if(
                unfound, [&](const Stall* other) { return comes_to(world_, *other, *step); });
            if (hidden != unfound.end() && std::ranges::count(open, *hidden) == 0) open.push_back(*hidden);
          }
          std::erase_if(steps, is_found);
        }
      }
    };
    std::vector<const Stall*> found;
    for (const Finding& finding : claims.findings) {
      const Stall* stall = stall_of(world_, finding);
      if (std::erase(unfound, stall) > 0) found.push_back(stall);
    }
    for (const Stall* stall : unfound) {
      if ((*claims.perhaps_met)[stall->feature]) open.push_back(stall);
    }
    for (const Stall* stall : found) pass_over(*stall);

    while (!open.empty()) {
      variant.endings.resize(world_.endings.size());
      for (const Stall* stall : open)
        variant.endings.push_back({stall->code, true, world_.actions[stall->action].offered});
      const Claims answer = search_for_win(variant);
      if (answer.no_win) break;
      if (!answer.win_path) return;
      const Stall* stall = open.at(added_ending(variant, answer.win_choices));
      claims.findings.push_back(finding_at(world_, *stall, carrying_on(world_, answer.win_choices)));
      own_.surely_met[stall->feature] = true;
      std::erase(open, stall);
      std::erase(unfound, stall);
      pass_over(*stall);
    }
    for (const Stall* stall : open) (*claims.perhaps_met)[stall->feature] = false;
  }

  // Turns a late lock into a real one, or proves that a limit comes before every lock, if it can.
  //
  // No state that meets a cause can win. So once no real game is known to meet them, they may as well end the
  // game: whatever is stuck then is a lock with another cause, and if nothing is, there is no other.
  void settle_locks() {
    World endless = endless_world();
    endless.requirement = Requirement::win;
    for (int searches = 0; searches < kMostSearchesForLocks && !late_locks_.empty(); ++searches) {
      World locked = without_wins(world_);
      std::vector<const Finding*> owners;
      for (const Finding& lock : late_locks_) {
        for (const Condition& cause : lock.conditions()) {
          locked.endings.push_back({"locked", true, cause});
          endless.endings.push_back({"locked", false, cause});
          owners.push_back(&lock);
        }
      }
      const Claims found = search_for_win(locked);
      if (found.win_path) {
        locks_.push_back(lock_along(*owners.at(added_ending(locked, found.win_choices)), found.win_choices));
        late_locks_.clear();
      }
      if (!found.no_win) return;
      const Claims rest = refinement_.check_variant(endless);
      locks_are_known_ =
          !rest.stopped_by && !rest.flaw && (verdict_of(rest) == Verdict::proved || !rest.traps().empty());
      late_locks_.assign(rest.traps().begin(), rest.traps().end());
    }
  }

  const Problem& problem_;
  const World& world_ = problem_.world;
  Refinement& refinement_;
  Budget& budget_ = refinement_.budget();
  Effort effort_{budget_, [this](const Effort& spent) {
                   return problem_.request.limits.seconds || spent.work() < kStepsForOpenChecks;
                 }};
  bool is_counted_ = false;
  OwnClaims own_{FeaturesMet(world_.features.size())};
  bool locks_are_known_ = false;
  std::vector<Finding> locks_;
  std::vector<Finding> late_locks_;  ///< A limit cuts their traces short.
};

Finding limits_too_tight(const World& world, const std::vector<const Ending*>& aside) {
  Finding root{.code = "limits-too-tight",
               .cause = "every way to the win meets a limit first; without limits, it could be won"};
  for (const Ending& ending : world.endings) {
    if (ending.is_limit && std::ranges::count(aside, &ending) == 0)
      root.why.push_back({fmt::format("play ends in {}", in_quotes(ending.id)), world.locate(ending.source)});
  }
  return root;
}

}  // namespace

Claims claims_with_limits_aside(const Problem& problem, bool counts_if_small) {
  const World& world = problem.world;
  const Request& request = problem.request;
  Refinement refinement(problem, counts_if_small);
  OpenChecks open_checks(problem, refinement);
  Claims claims = refinement.check_abstraction();
  Observation observation{std::move(claims.observation.result), true,
                          "Limits such as life and rounds are set aside."};
  if (problem.until == Until::exhausted) open_checks.find_locks(claims);
  const bool can_win_without_limits = claims.win_path.has_value();

  claims = refinement.refine(std::move(claims));
  if (claims.no_win && claims.root_causes() > 0) {
    if (can_win_without_limits) claims.findings.front() = limits_too_tight(world, refinement.aside());
    // The root cause says it all.
    for (Diagnostic& warning : claims.diagnostics) {
      for (const OwnCheck& check : world.own_checks)
        warning.follows = warning.follows || (check.locks && warning.code == check.warning_code());
    }
  }
  if (problem.until == Until::exhausted) std::move(open_checks).add_to(claims);

  const auto warn = [&](const char* message) {
    claims.diagnostics.push_back({Severity::warning,
                                  "limits-aside",
                                  message,
                                  {request.world},
                                  "--no-reduce answers for the whole game, if that can be counted"});
  };
  const bool has_limits_aside = !refinement.aside().empty();
  if (has_limits_aside && claims.needs) warn("--needs is answered with limits such as life set aside");
  if ((has_limits_aside || is_by_backward_search(claims)) && claims.no_return)
    warn("--no-return lists only the moves that were quick to reach, and may have set limits aside");
  // Meeting a limit is how such a game is meant to be lost.
  claims.can_be_ruined = false;
  if (request.narrate) narrate(world, claims, request.limits);
  for (Finding& finding : claims.findings) {
    if (request.fixes == Fixes::always) finding.no_fix = "clew does not edit a file of this format";
  }
  claims.observation = std::move(observation);
  claims.profile.phases = refinement.phases();
  stop_clock(claims.profile, refinement.budget(), problem.workers);
  return claims;
}

}  // namespace clew
