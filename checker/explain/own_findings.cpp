#include "checker/explain/own_findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "checker/explain/findings.hpp"
#include "engine/analysis/possible_values.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostFeaturesNamed = 6;
constexpr std::size_t kMostMovesAhead = 30;

void word_stall(const World& world, const Stall& stall, Finding& finding) {
  finding.code = stall.code;
  finding.headline = stall.headline;
  finding.cause = stall.cause;
  finding.fatal.front().causes = {stall.cause};
  finding.advice = stall.advice;
  finding.safe_move.reset();
  finding.why.clear();

  Trace approach = finding.choices;
  if (approach.size() < 2) return;
  const Action& culprit = world.actions[approach[approach.size() - 2].action];
  approach.resize(approach.size() - 2);
  const State before = replay(world, world.start, approach);
  // Another stall of the same move would keep this one's step from running.
  const VariableId status = world.actions[stall.action].offered.front().variable;
  Outcome outcome = case_taken(culprit, before)->outcomes.front();
  std::erase_if(outcome.steps, [&](const Step& step) {
    return step.kind == Step::Kind::set && step.variable == status && !comes_to(world, stall, step);
  });
  std::vector<const Step*> ran;
  (void)state_after(world, outcome, before, &ran);
  for (const Step* step : ran) {
    if (comes_to(world, stall, *step))
      finding.why = {
          {fmt::format("{} comes to this point", in_quotes(culprit.label)), world.locate(step->source)}};
  }
  if (finding.choices.back().action != stall.action)
    finding.why.push_back({"the trace names the stall that the same move comes to first", {}});
}

/// A gate that can never be passed, and the marker that sticks, if that is why.
struct Lock {
  const Feature* gate = nullptr;
  std::optional<VariableId> marker;
  Value stuck_at = 0;
};

/// Of the gates whose room may still be seen.
const Feature* gate_barred(const World& world, const ValueSets& possible) {
  const auto may_be_met = [&](const Feature& feature) {
    return std::ranges::any_of(feature.ways, [&](const Condition& way) { return may_hold(way, possible); });
  };
  for (const Feature& feature : world.features) {
    if (feature.kind == Feature::Kind::gate && !may_be_met(feature) &&
        may_be_met(world.features[feature.needs.front()]))
      return &feature;
  }
  return nullptr;
}

// A move may be fatal for what it makes certain, such as a card that must now be cast. So this plays on until
// the lock is plain to see.
Lock lock_after(const World& world, const Finding& finding) {
  State state = replay(world, world.start, finding.choices);
  const Condition& cause = finding.condition;
  for (std::size_t ahead = 0; ahead < kMostMovesAhead; ++ahead) {
    const ValueSets possible = possible_values(world, sets_of(world, state));
    if (Lock lock{gate_barred(world, possible)}; lock.gate != nullptr) {
      for (const Test& fact : cause) {
        if (world.variables[fact.variable].role == Role::choice && possible[fact.variable].count() == 1)
          lock = {lock.gate, fact.variable, state[fact.variable]};
      }
      return lock;
    }
    std::vector<Move> moves = moves_from(world, state);
    if (moves.empty()) break;
    state = std::move(moves.front().next);
  }
  return {};
}

void word_lock(const World& world, const Lock& lock, Finding& finding) {
  const std::string harm =
      lock.gate != nullptr ? fmt::format("lock {}", lock.gate->description) : "put the win out of reach";
  finding.code = lock.marker ? "tracker-sticks" : "gate-locks";
  finding.headline = fmt::format("{} can {} for good", in_quotes(finding.fatal.front().action), harm);
  finding.safe_distance.reset();
  if (!lock.marker) return;
  const Variable& marker = world.variables[*lock.marker];
  const std::string& mark = world.domain(*lock.marker)[lock.stuck_at].name;
  finding.headline = fmt::format("{} can stick at {}, and {} for good", marker.name, mark, harm);
  finding.why.insert(
      finding.why.begin(),
      {fmt::format("nothing can move {} off {} any more", marker.name, mark), world.locate(marker.source)});
}

void add_locks(std::vector<Finding> locks, Report& report) {
  for (Finding& lock : locks) {
    const auto is_same = [&](const Finding& known) { return known.headline == lock.headline; };
    if (std::ranges::none_of(report.findings, is_same)) report.findings.push_back(std::move(lock));
  }
  std::ranges::stable_sort(report.findings, {}, [](const Finding& finding) { return finding.trace.size(); });
}

std::string words_for_stop(const Evidence& evidence) {
  if (!evidence.stopped_by) return "";
  if (*evidence.stopped_by == kStoppedByWork)
    return "; the search came to its work limit, which --time-limit replaces";
  return "; the search was stopped by: " + *evidence.stopped_by;
}

Check judge(const World& world, const OwnCheck& check, const Evidence& evidence, const Report& report) {
  const auto may_be_met = [&](FeatureId id) {
    return !report.features_met || (*report.features_met)[index_of(id)];
  };
  std::vector<std::string> faults;
  std::vector<std::string> doubts;
  for (const Stall& stall : check.stalls) {
    const bool is_found = evidence.witnessed[stall.feature] ||
                          std::ranges::any_of(report.findings, [&](const Finding& finding) {
                            return stall_of(world, finding) == &stall;
                          });
    if (is_found || may_be_met(stall.feature)) (is_found ? faults : doubts).push_back(stall.headline);
  }
  std::vector<std::string> unmet;
  std::vector<std::string> unseen;
  for (const FeatureId id : check.features) {
    const Feature& feature = world.features[id];
    if (report.is_of_a_part() || evidence.witnessed[id]) continue;
    if (may_be_met(id)) {
      unseen.push_back(in_quotes(feature.id));
    } else if (feature.kind != Feature::Kind::gate || std::ranges::all_of(feature.needs, may_be_met)) {
      unmet.push_back(in_quotes(feature.id));
    }
  }
  const char* const noun = check.covers_locks ? "gate" : "card";
  const char* const done = check.covers_locks ? "passed" : "cast";
  if (!unmet.empty()) {
    faults.push_back(fmt::format("the {}{} {} can never be {}", noun, unmet.size() > 1 ? "s" : "",
                                 some_of(unmet, kMostFeaturesNamed), done));
  }
  if (!unseen.empty())
    doubts.push_back(fmt::format("{} can be {}", some_of(unseen, kMostFeaturesNamed), done));
  if (check.covers_locks && !evidence.locks.empty())
    faults.emplace_back("a gate can be locked for good, so that the win is lost");
  if (check.covers_locks && evidence.is_locked_from_the_start && report.is_of_a_part())
    faults.emplace_back("the win is out of reach, however long the Party lasts");
  if (check.covers_locks && (!evidence.late_locks.empty() || !evidence.locks_are_known))
    doubts.emplace_back("a gate can be locked for good");

  if (!faults.empty()) return {check.name, false, fmt::format("{}", fmt::join(faults, "; "))};
  if (!report.features_met) return {check.name, std::nullopt, "not known"};
  if (!doubts.empty())
    return {check.name, std::nullopt,
            fmt::format("not known: whether {}{}", listed(doubts, "or"), words_for_stop(evidence))};
  if (report.is_of_a_part() && check.covers_locks)
    return {check.name, true, "no gate can be locked for good"};
  return {check.name, true, check.if_passed};
}

}  // namespace

const Stall* stall_of(const World& world, const Finding& finding) {
  for (const OwnCheck& check : world.own_checks) {
    for (const Stall& stall : check.stalls) {
      if (!finding.fatal.empty() && finding.fatal.front().action_id == stall.action) return &stall;
    }
  }
  return nullptr;
}

bool comes_to(const World& world, const Stall& stall, const Step& step) {
  const Test& is_reached = world.actions[stall.action].offered.front();
  return step.kind == Step::Kind::set && step.variable == is_reached.variable &&
         step.value == is_reached.values.front();
}

std::vector<Condition> causes_of(const Finding& finding) {
  std::vector<Condition> causes;
  for (const Finding::Fatal& move : finding.fatal) extend(causes, move.conditions);
  return causes;
}

void word_own_findings(const World& world, Report& report) {
  if (world.own_checks.empty()) return;
  std::vector<Finding> findings;
  std::map<const Feature*, std::size_t> by_gate;
  for (Finding& finding : report.findings) {
    if (const Stall* stall = stall_of(world, finding)) {
      word_stall(world, *stall, finding);
    } else if (!finding.fatal.empty()) {
      const Lock lock = lock_after(world, finding);
      if (lock.gate != nullptr && !by_gate.try_emplace(lock.gate, findings.size()).second) {
        extend(findings[by_gate[lock.gate]].fatal, finding.fatal);
        continue;
      }
      word_lock(world, lock, finding);
    }
    findings.push_back(std::move(finding));
  }
  report.findings = std::move(findings);
}

void add_own_checks(const World& world, Evidence evidence, Report& report) {
  extend(report.findings, evidence.stalls);
  // A stall may have been given another trace since it was worded.
  for (Finding& finding : report.findings) {
    if (const Stall* stall = stall_of(world, finding)) word_stall(world, *stall, finding);
  }
  for (const OwnCheck& check : world.own_checks) {
    // In a part of the game, much is rightly never met.
    if (report.is_of_a_part() && !check.features.empty() && !check.covers_locks) continue;
    report.checks.push_back(judge(world, check, evidence, report));
  }
  for (const Finding& lock : evidence.late_locks) {
    report.diagnostics.push_back(
        {Severity::warning, "late-lock",
         fmt::format("{} can put the win out of reach; no game was found that gets so far before a limit",
                     in_quotes(lock.fatal.front().action)),
         lock.fatal.front().location, fmt::format("it does so when {}", lock.cause)});
  }
  add_locks(std::move(evidence.locks), report);
}

}  // namespace clew
