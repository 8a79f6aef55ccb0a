#include "checker/explain/own_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/analysis/possible_values.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {
namespace {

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

}  // namespace

const Stall* stall_of(const World& world, const Finding& finding) {
  for (const OwnCheck& check : world.own_checks) {
    for (const Stall& stall : check.stalls) {
      if (!finding.fatal.empty() && finding.fatal.front().action_id == stall.action) return &stall;
    }
  }
  return nullptr;
}

bool has_stall(const World& world, const std::vector<Finding>& findings) {
  return std::ranges::any_of(findings,
                             [&](const Finding& finding) { return stall_of(world, finding) != nullptr; });
}

bool comes_to(const World& world, const Stall& stall, const Step& step) {
  const Test& is_reached = world.actions[stall.action].offered.front();
  return step.kind == Step::Kind::set && step.variable == is_reached.variable &&
         step.value == is_reached.values.front();
}

void word_stalls(const World& world, std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    if (const Stall* stall = stall_of(world, finding)) word_stall(world, *stall, finding);
  }
}

void word_own_findings(const World& world, std::vector<Finding>& findings) {
  word_stalls(world, findings);
  const auto check =
      std::ranges::find_if(world.own_checks, [](const OwnCheck& one) { return one.locks.has_value(); });
  if (check == world.own_checks.end()) return;
  const auto may_hold_after = [&](const State& state) -> EverHolds {
    return [possible = possible_values(world, sets_of(world, state))](const Condition& condition) {
      return may_hold(condition, possible);
    };
  };
  std::map<FeatureId, std::size_t> by_feature;
  for (Finding& finding : std::exchange(findings, {})) {
    if (!finding.fatal.empty() && stall_of(world, finding) == nullptr) {
      Fault lock = check->locks->explain(world, *check, finding.choices, finding.condition, may_hold_after);
      if (lock.barred && !by_feature.try_emplace(*lock.barred, findings.size()).second) {
        extend(findings[by_feature[*lock.barred]].fatal, finding.fatal);
        continue;
      }
      finding.code = std::move(lock.code);
      finding.headline = std::move(lock.words);
      finding.why = joined(std::move(lock.why), finding.why);
      finding.safe_distance.reset();
    }
    findings.push_back(std::move(finding));
  }
}

std::optional<Finding> own_root_cause(const World& world, const EverHolds& ever_holds) {
  for (const OwnCheck& check : world.own_checks) {
    if (auto fault = check.explain_unwinnable != nullptr ? check.explain_unwinnable(world, check, ever_holds)
                                                         : std::nullopt)
      return Finding{.code = fault->code, .cause = fault->words, .why = fault->why};
  }
  return std::nullopt;
}

}  // namespace clew
