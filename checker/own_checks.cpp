#include "checker/own_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/findings.hpp"
#include "support/text.hpp"
#include "worlds/phrasing.hpp"
#include "worlds/value_sets.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostFeaturesNamed = 6;

void word_stall(const Model& world, const Stall& stall, Finding& finding) {
  finding.code = stall.code;
  finding.headline = stall.headline;
  finding.cause = stall.cause;
  finding.fatal.front().causes = {stall.cause};
  finding.advice = stall.advice;
  finding.safe_move.reset();
  finding.why.clear();

  Trace approach = trace_of(finding.choices);
  if (approach.size() < 2) return;
  const Action& culprit = world.actions[approach[approach.size() - 2].action];
  approach.resize(approach.size() - 2);
  const State before = replay(world, world.start, approach);
  std::vector<const Step*> ran;
  (void)state_after(world, case_taken(culprit, before)->outcomes.front(), before, &ran);
  const Test& is_reached = world.actions[stall.action].offered.front();
  for (const Step* step : ran) {
    if (step->kind == Step::Kind::set && step->variable == is_reached.variable &&
        step->value == is_reached.values.front())
      finding.why = {
          {fmt::format("{} comes to this point", in_quotes(culprit.label)), world.locate(step->source)}};
  }
}

void word_lock(const Model& world, Finding& finding) {
  const State state = replay(world, world.start, trace_of(finding.choices));
  const ValueSets possible = possible_values(world, sets_of(world, state));
  finding.code = "gate-locks";
  std::string harm = "put the win out of reach for good";
  for (const Feature& feature : world.features) {
    const auto may_be_met = [&](const Condition& way) { return may_hold(way, possible); };
    if (feature.kind != Feature::Kind::gate || std::ranges::any_of(feature.ways, may_be_met) ||
        std::ranges::none_of(world.features[feature.needs.front()].ways, may_be_met)) {
      continue;
    }
    harm = fmt::format("lock {} for good", feature.description);
    break;
  }
  for (const Test& fact : condition_of(finding.fatal.front().cause_bounds.front())) {
    const auto stays_within = [&](Value value) { return std::ranges::binary_search(fact.values, value); };
    const Role role = world.variables[fact.variable].role;
    if (role == Role::room || !std::ranges::all_of(values_in(possible[fact.variable]), stays_within))
      continue;
    finding.code = "tracker-sticks";
    finding.why.insert(finding.why.begin(),
                       {fmt::format("it sticks: nothing can undo that {}", phrase(world, fact)),
                        world.locate(world.variables[fact.variable].source)});
  }
  finding.headline = fmt::format("{} can {}", in_quotes(finding.fatal.front().action), harm);
  finding.safe_distance.reset();
}

void add_locks(const Model& world, std::vector<Finding> locks, Report& report) {
  for (Finding& lock : locks) {
    word_lock(world, lock);
    const auto is_same = [&](const Finding& known) {
      return std::ranges::count(known.fatal, lock.fatal.front().action_index, &Finding::Fatal::action_index) >
             0;
    };
    const auto known = std::ranges::find_if(report.findings, is_same);
    if (known == report.findings.end()) {
      report.findings.push_back(std::move(lock));
    } else if (known->choices == lock.choices) {
      word_lock(world, *known);
    }
  }
  std::ranges::stable_sort(report.findings, {}, [](const Finding& finding) { return finding.trace.size(); });
}

Check judge(const Model& world, const OwnCheck& check, const Evidence& evidence, const Report& report) {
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
  const char* const done = check.covers_locks ? "passed" : "cast";
  if (!unmet.empty()) faults.push_back(fmt::format("never {}: {}", done, some_of(unmet, kMostFeaturesNamed)));
  if (!unseen.empty())
    doubts.push_back(fmt::format("{} can be {} before a limit", some_of(unseen, kMostFeaturesNamed), done));
  if (check.covers_locks && !evidence.locks.empty())
    faults.emplace_back("one can be locked for good, so that the win is lost");
  if (check.covers_locks && !evidence.late_locks.empty())
    doubts.emplace_back("one can be locked for good before a limit");

  if (!faults.empty()) return {check.name, false, fmt::format("{}", fmt::join(faults, "; "))};
  if (!report.features_met || (check.covers_locks && !evidence.locks_are_known))
    return {check.name, std::nullopt, "not known"};
  if (!doubts.empty())
    return {check.name, std::nullopt, fmt::format("not known: whether {}", listed(doubts, "or"))};
  return {check.name, true, check.if_passed};
}

}  // namespace

const Stall* stall_of(const Model& world, const Finding& finding) {
  for (const OwnCheck& check : world.own_checks) {
    for (const Stall& stall : check.stalls) {
      if (!finding.fatal.empty() && finding.fatal.front().action_index == index_of(stall.action))
        return &stall;
    }
  }
  return nullptr;
}

void blame_gate(const Model& world, Report& report) {
  if (!report.features_met || report.is_of_a_part()) return;
  for (const FeatureId id : world.features.ids()) {
    const Feature& gate = world.features[id];
    if (gate.kind != Feature::Kind::gate || (*report.features_met)[index_of(id)]) continue;
    Finding& root = report.findings.front();
    root.code = "gate-impassable";
    root.cause = fmt::format("{} can never be passed: {}", gate.description,
                             gate.ways.empty() ? gate.why_wayless : root.cause);
    return;
  }
}

void add_own_checks(const Model& world, Evidence evidence, Report& report) {
  for (Finding& finding : report.findings) {
    if (const Stall* stall = stall_of(world, finding)) word_stall(world, *stall, finding);
  }
  for (const OwnCheck& check : world.own_checks)
    report.checks.push_back(judge(world, check, evidence, report));
  for (const Finding& lock : evidence.late_locks) {
    report.diagnostics.push_back(
        {Severity::warning, "late-lock",
         fmt::format("{} can put the win out of reach, in a game that outlasts a limit",
                     in_quotes(lock.fatal.front().action)),
         lock.fatal.front().location, fmt::format("it does so when {}", lock.cause)});
  }
  add_locks(world, std::move(evidence.locks), report);
}

}  // namespace clew
