#include "checker/portfolio/limits/refinement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string_view>

#include "checker/explain/findings.hpp"
#include "checker/portfolio/limits/open_checks.hpp"
#include "checker/portfolio/limits/playouts.hpp"
#include "checker/portfolio/limits/wearing_down.hpp"
#include "checker/verdict/checks.hpp"
#include "checker/explain/own_findings.hpp"
#include "engine/effort.hpp"
#include "engine/symbolic/symbolic_engine.hpp"
#include "engine/transform/slicing.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr const char* kSettingLimitsAside = "setting limits aside";
constexpr const char* kSearchingBackward = "searching backward";
// For all the questions that a check leaves open, unless a time limit is given. It is some seconds' work.
constexpr std::uint64_t kStepsForOpenChecks = 40'000'000;
constexpr std::uint64_t kRouteStepsForOpenChecks = 4'000'000;
constexpr std::size_t kMostValuesOfACheapLimit = 32;

bool is_by_envelope(const Report& report) {
  return std::ranges::count(report.reductions, std::string_view(kSearchingBackward)) > 0;
}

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

/// A report of nothing but a win, or that there is none.
Report win_by_envelope(const World& model, Effort& effort) {
  Report report{.verdict = Verdict::inconclusive};
  try {
    const SymbolicOptions options{
        .always_shortest_up_to = 0, .route_steps = kRouteStepsForOpenChecks, .by_invariant = true};
    if (const auto path = solve_symbolically(model, options, effort)->shortest_win()) {
      report.win_path = labels_of(model, path->trace);
      report.win_choices = path->trace;
    } else {
      report.verdict = Verdict::unwinnable;
    }
  } catch (const Outpaced&) {
    report.stopped_by = kStoppedByWork;
  } catch (const OutOfBudget&) {
    report.stopped_by = name_of(effort.budget().reason());
  }
  return report;
}

class Ladder {
 public:
  Ladder(const World& world, Request request, Until until, const PlainChecker& plain)
      : world_(world), request_(std::move(request)), until_(until), plain_(plain), budget_(request_.limits) {
    request_.fixes = Fixes::never;
    request_.narrate = false;
    for (const Ending& ending : world.endings) {
      if (ending.is_limit && !ending.won) aside_.push_back(&ending);
    }
  }

  Report run() && {
    Report first = check_rung();
    Observation observation{std::move(first.observation.result), true,
                            "Limits such as life and rounds are set aside."};
    request_.observer = {};
    if (until_ == Until::exhausted) find_locks(first);
    const bool can_win_without_limits = first.win_path.has_value();

    Report report = climb(std::move(first));
    if (report.verdict == Verdict::unwinnable && report.root_causes() > 0) {
      if (can_win_without_limits) blame_limits(report.findings.front());
      for (Diagnostic& warning : report.diagnostics)
        warning.follows = warning.follows || warning.code == "dead-gate";
    }
    if (until_ == Until::exhausted && report.verdict != Verdict::invalid) {
      settle(report);
      restate_checks(report);
      add_own_checks(world_, std::move(evidence_), report);
    }
    if (!aside_.empty() && report.needs)
      warn("--needs is answered with limits such as life set aside", report);
    if ((!aside_.empty() || is_by_envelope(report)) && report.no_return)
      warn("--no-return lists only the moves that were quick to reach, and may have set limits aside",
           report);
    report.observation = std::move(observation);
    report.profile.phases = std::move(phases_);
    return report;
  }

 private:
  void warn(const char* message, Report& report) const {
    report.diagnostics.push_back({Severity::warning,
                                  "limits-aside",
                                  message,
                                  {request_.world},
                                  "--no-reduce answers for the whole game, if that can be counted"});
  }

  [[nodiscard]] Requirement requirement() const { return request_.requirement.value_or(world_.requirement); }

  // With limits aside, all that can be asked is whether every game can end. Where no play loops, only a stall
  // can keep one from ending, so that answers `win-or-loss` too. Anything else takes the whole world.
  Report climb(Report rung) {
    if (!rung.stopped_by && (!request_.reduce || plain_.is_small(world_))) {
      aside_.clear();
      return check_rung();
    }
    rung = take_up_limits(std::move(rung));
    if (aside_.empty() || requirement() == Requirement::ending) return rung;
    // What is stuck here is stuck by any requirement, but so may be a state before it.
    rung.shortest_softlock.reset();
    if (requirement() == Requirement::win_or_loss && has_last_round(world_)) return rung;
    if (rung.verdict == Verdict::proved) rung.verdict = Verdict::inconclusive;
    rung.counts.stuck_states.reset();
    if (rung.stopped_by) return rung;
    Report whole = check(world_, request_);
    rung.stopped_by = whole.stopped_by;
    if (whole.stopped_by && whole.verdict == Verdict::inconclusive) return rung;
    aside_.clear();
    return whole;
  }

  Report take_up_limits(Report rung) {
    while (!aside_.empty()) {
      const bool has_only_locks = !has_stall(rung);
      const Ending* wanted = nullptr;
      if (!budget_.attempt([&] { wanted = keep_what_is_real(rung); })) {
        wanted = nullptr;
        forget_claims(rung);
        rung.stopped_by = name_of(budget_.reason());
      }
      if (wanted == nullptr || rung.stopped_by) break;
      if (rung.win_path && has_only_locks && can_always_wear_down(*wanted)) {
        rung.verdict = Verdict::proved;
        rung.counts.stuck_states = 0;
        break;
      }
      const std::vector<const Ending*> before = aside_;
      std::erase(aside_, wanted);
      Report next = check_rung();
      if (next.stopped_by && next.verdict == Verdict::inconclusive) {
        aside_ = before;
        rung.stopped_by = next.stopped_by;
        break;
      }
      rung = std::move(next);
    }
    return rung;
  }

  [[nodiscard]] bool has_stall(const Report& report) const {
    return std::ranges::any_of(report.findings,
                               [&](const Finding& finding) { return stall_of(world_, finding) != nullptr; });
  }

  [[nodiscard]] World without_limits_aside() const {
    World model = world_;
    model.endings.clear();
    for (const Ending& ending : world_.endings) {
      if (std::ranges::count(aside_, &ending) == 0) model.endings.push_back(ending);
    }
    return model;
  }

  Report check_rung() {
    if (aside_.empty()) return check(world_, request_);
    const World model = without_limits_aside();
    Request request = request_;
    request.requirement = Requirement::ending;
    Report report = check(model.with(slice_steps(model).value_or(model)), request);
    report.reductions.insert(report.reductions.begin(), kSettingLimitsAside);
    report.requirement = name_of(requirement());
    return report;
  }

  bool can_always_wear_down(const Ending& limit) {
    const std::optional<World> model = wearing_down(without_limits_aside(), limit);
    return model && check(*model, plain_request()).verdict == Verdict::proved;
  }

  Report check(const World& model, Request request) {
    const bool may_choose =
        request.engine == EngineChoice::automatic || request.engine == EngineChoice::symbolic_only;
    const bool by_envelope = may_choose && (request.reduce || !aside_.empty()) && !plain_.is_small(model);
    if (by_envelope) {
      request.engine = EngineChoice::symbolic_only;
      request.reduce = false;
    }
    Report report = plain_.check(model, request, by_envelope);
    if (by_envelope) report.reductions.emplace_back(kSearchingBackward);
    const auto is_new = [&](const Profile::Phase& phase) { return phases_.empty() || phase.name != "read"; };
    std::vector<Profile::Phase> phases;
    std::ranges::copy_if(report.profile.phases, std::back_inserter(phases), is_new);
    phases_.insert(phases_.end(), phases.begin(), phases.end());
    return report;
  }

  /// Of the limits that would end the game in the course of `trace`, the cheapest; null if the trace is real.
  [[nodiscard]] const Ending* limit_met(const Trace& trace) const {
    const World rung = without_limits_aside();
    const Ending* cheapest = nullptr;
    State state = world_.start;
    for (auto choice = trace.begin();; state = replay(rung, std::move(state), {*choice++})) {
      for (const Ending& ending : world_.endings) {
        if (!holds(ending.when, state)) continue;
        if (std::ranges::count(aside_, &ending) == 0) break;
        if (cheapest == nullptr || &ending > cheapest) cheapest = &ending;
      }
      if (choice == trace.end()) return cheapest;
    }
  }

  /// The world in which play never stops at a stall, and ends only in the win beyond its last gate, or in
  /// those that were asked for.
  [[nodiscard]] World gates_alone() const {
    World model = world_;
    std::erase_if(model.endings, [](const Ending& ending) { return !ending.won; });
    if (request_.win.empty()) model.endings.resize(1);
    for (const OwnCheck& check : world_.own_checks) {
      for (const Stall& stall : check.stalls) model.actions[stall.action].cases.clear();
    }
    return model.with(slice_steps(model).value_or(model));
  }

  void find_locks(const Report& first) {
    // Another ending would hide a lock, and so might a stall, since not every fatal move is listed.
    const bool is_enough = (aside_.size() + 1 == world_.endings.size() && !has_stall(first)) ||
                           first.verdict == Verdict::unwinnable || first.stopped_by;
    const Report report = is_enough ? first : check(gates_alone(), plain_request());
    const bool is_winnable = report.verdict == Verdict::proved || report.verdict == Verdict::softlock;
    evidence_.is_locked_from_the_start = report.verdict == Verdict::unwinnable;
    evidence_.locks_are_known = evidence_.is_locked_from_the_start || (is_winnable && !report.stopped_by);
    for (const Finding& finding : report.traps()) {
      if (stall_of(world_, finding) != nullptr) continue;
      std::optional<Finding> real;
      if (is_real(finding.choices)) real = finding;
      if (!real) (void)budget_.attempt([&] { real = lock_by_luck(world_, finding, budget_); });
      real ? evidence_.locks.push_back(std::move(*real)) : evidence_.late_locks.push_back(finding);
    }
    if (!evidence_.locks.empty() && (is_by_envelope(report) || !evidence_.late_locks.empty())) {
      evidence_.locks.back().why.push_back(
          {"a lock that is harder to reach may not be listed, so check again once this one is mended", {}});
    }
    if (report.verdict == Verdict::softlock && evidence_.locks.empty() && evidence_.late_locks.empty())
      evidence_.locks_are_known = false;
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

  [[nodiscard]] Request plain_request() const {
    return {.engine = request_.engine,
            .fixes = Fixes::never,
            .most_causes_of_an_action = request_.most_causes_of_an_action,
            .limits = request_.limits};
  }

  /// Makes `rung` true of the whole world. Returns the limit to take up next, if that leaves something open.
  const Ending* keep_what_is_real(Report& rung) {
    if (rung.verdict == Verdict::invalid) return nullptr;
    const Ending* for_win = keep_real_win(rung);
    const Ending* for_traps = keep_real_traps(rung);
    const Counts zeros = rung.counts.of_zeros();
    rung.counts = {.win_states = zeros.win_states, .stuck_states = zeros.stuck_states};
    if (rung.verdict == Verdict::unwinnable) return nullptr;
    if (!rung.win_path || (rung.verdict == Verdict::softlock && rung.findings.empty()))
      rung.verdict = Verdict::inconclusive;
    return for_win != nullptr ? for_win : for_traps;
  }

  const Ending* keep_real_win(Report& rung) {
    if (!rung.win_path) return nullptr;
    Trace trace = rung.win_choices;
    if (rung.win_is_shortest) fewest_moves_to_win_ = trace.size();
    const Ending* limit = limit_met(trace);
    if (limit == nullptr && (!win_ || trace.size() <= win_->size())) win_ = std::move(trace);
    if (!win_) win_ = win_by_luck(world_, budget_);
    rung.win_is_shortest = win_ && win_->size() == fewest_moves_to_win_;
    rung.win_path = win_ ? std::optional(labels_of(world_, *win_)) : std::nullopt;
    rung.win_choices = win_.value_or(Trace());
    return win_ ? nullptr : limit;
  }

  // Only a stall is sure to be stuck with every limit in force: nothing moves after it.
  const Ending* keep_real_traps(Report& rung) {
    const Ending* wanted = nullptr;
    bool has_lock = rung.shortest_softlock == 0U;
    std::vector<Finding> real(rung.findings.begin(), rung.findings.end() - std::ssize(rung.traps()));
    for (Finding finding : rung.traps()) {
      const Stall* stall = stall_of(world_, finding);
      has_lock = has_lock || stall == nullptr;
      if (stall == nullptr) continue;
      const Ending* limit = limit_met(finding.choices);
      if (const auto lucky = limit != nullptr ? halt_by_luck(world_, stall->action, budget_) : std::nullopt) {
        retrace(finding, *lucky);
        limit = nullptr;
      }
      if (limit == nullptr) real.push_back(std::move(finding));
      if (wanted == nullptr) wanted = limit;
    }
    rung.findings = std::move(real);
    // A lock is reported in any case, and beside a stall it cannot change the verdict.
    if (wanted == nullptr && has_lock && rung.traps().empty()) wanted = aside_.back();
    const auto is_soonest = [&](const Finding& finding) {
      return finding.trace.size() == rung.shortest_softlock;
    };
    if (std::ranges::none_of(rung.traps(), is_soonest)) rung.shortest_softlock.reset();
    return wanted;
  }

  void retrace(Finding& finding, const Trace& trace) const {
    finding.trace_is_shortest = finding.trace_is_shortest && trace.size() == finding.trace.size();
    finding.trace = labels_of(world_, trace);
    finding.choices = trace;
    if (const auto room = world_.room_variable())
      finding.fatal.front().rooms = {world_.domain(*room)[replay(world_, world_.start, trace)[*room]].id};
  }

  static void forget_claims(Report& rung) {
    rung.verdict = Verdict::inconclusive;
    rung.counts = {};
    rung.win_path.reset();
    rung.win_choices.clear();
    rung.shortest_softlock.reset();
    rung.findings.clear();
  }

  void blame_limits(Finding& root) const {
    root = {.code = "limits-too-tight",
            .cause = "every way to the win meets a limit first; without limits, it could be won"};
    for (const Ending& ending : world_.endings) {
      if (ending.is_limit && std::ranges::count(aside_, &ending) == 0)
        root.why.push_back(
            {fmt::format("play ends in {}", in_quotes(ending.id)), world_.locate(ending.source)});
    }
  }

  /// Decides the checks of `report` that it leaves open.
  void settle(Report& report) {
    evidence_.witnessed = FeaturesMet(world_.features.size());
    if (!report.features_met) return;
    const bool is_counted = report.reductions.empty();
    Effort effort(budget_, [&](const Effort& spent) {
      return request_.limits.seconds || spent.work() < kStepsForOpenChecks;
    });
    const WinSearch search = [&](const World& model) {
      const Report found = is_counted ? check(model, plain_request()) : search_for_win(model, effort);
      if (found.win_path) return WinAnswer{found.win_choices, true};
      if (found.verdict != Verdict::unwinnable) evidence_.stopped_by = found.stopped_by;
      return WinAnswer{.is_known = found.verdict == Verdict::unwinnable};
    };
    try {
      witness(report, is_counted);
      settle_stalls(world_, search, evidence_, report);
      if (evidence_.locks.empty() && !evidence_.late_locks.empty()) {
        const auto check_free = [&](const World& model) { return check(model, plain_request()); };
        settle_locks(world_, gates_alone(), search, check_free, evidence_, budget_);
      }
      settle_features(world_, search, evidence_, report);
    } catch (const OutOfBudget&) {
      evidence_.stopped_by = name_of(budget_.reason());
    }
    if (!report.stopped_by && evidence_.stopped_by != kStoppedByWork)
      report.stopped_by = evidence_.stopped_by;

    FeaturesMet perhaps_met;
    for (const bool is_met : *report.features_met) perhaps_met.push_back(is_met);
    report.unreachable_rooms = rooms_unmet(world_, perhaps_met);
    if (rooms_unmet(world_, evidence_.witnessed) != report.unreachable_rooms)
      report.unreachable_rooms.reset();
  }

  /// Notes the features that are surely met.
  void witness(const Report& report, bool is_counted) {
    std::vector<FeatureId> unseen;
    for (const FeatureId id : world_.features.ids()) {
      if (!(*report.features_met)[index_of(id)]) continue;
      if (is_counted && actions_showing(world_, id).empty()) {
        evidence_.witnessed[id] = true;
      } else if (world_.features[id].kind != Feature::Kind::stall) {
        unseen.push_back(id);
      }
    }
    note_features_along(world_, report.win_choices, unseen, evidence_.witnessed);
    note_features_by_luck(world_, unseen, evidence_.witnessed, budget_);
  }

  Report search_for_win(World model, Effort& effort) {
    // Random games have failed, so a limit is most likely in the way. Life, which is first, is dear to count.
    const auto life = std::ranges::find(model.endings, true, &Ending::is_limit);
    for (auto ending = life; ending != model.endings.end(); ++ending) {
      if (ending != life && ending->is_limit)
        ending->is_limit = model.domain(ending->when.front().variable).size() > kMostValuesOfACheapLimit;
    }
    const PlainChecker quick{[&](const World& rung, const Request& request, bool by_envelope) {
                               return by_envelope ? win_by_envelope(rung, effort)
                                                  : plain_.check(rung, request, false);
                             },
                             [](const World& /*rung*/) { return false; }};
    return Ladder(model, plain_request(), Until::first_win, quick).run();
  }

  /// The audit of the last rung stands.
  static void restate_checks(Report& report) {
    std::vector<Check> checks = five_checks(report, std::nullopt);
    for (std::size_t i = 0; i < std::min(checks.size(), report.checks.size()); ++i) {
      if (checks[i].name == "determinism") checks[i] = report.checks[i];
    }
    report.checks = std::move(checks);
  }

  const World& world_;
  Request request_;
  Until until_;
  const PlainChecker& plain_;
  Budget budget_;
  std::vector<const Ending*> aside_;
  Evidence evidence_;
  std::vector<Profile::Phase> phases_;
  std::optional<Trace> win_;             ///< The shortest real one so far.
  std::size_t fewest_moves_to_win_ = 0;  ///< A lower bound.
};

}  // namespace

bool has_limits(const World& model) {
  return std::ranges::any_of(model.endings, &Ending::is_limit) &&
         std::ranges::any_of(model.endings, &Ending::won);
}

Report check_with_limits_aside(const World& world, const Request& request, Until until,
                               const PlainChecker& plain) {
  return Ladder(world, request, until, plain).run();
}

}  // namespace clew
