#include "apps/simulate/variants.hpp"

#include <algorithm>
#include <set>

#include "checker/explain/own_findings.hpp"
#include "checker/portfolio/passes.hpp"
#include "engine/analysis/possible_values.hpp"
#include "reports/wording.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew::simulation {
namespace {

/// Whether `cause` dooms the player by the argument of possible_values(), which needs no search.
bool is_evident(const World& world, ValueSets sets, const Condition& cause) {
  const auto allow_only = [&](VariableId variable, const std::vector<Value>& values, bool negated) {
    ValueSet allowed(sets[variable].size());
    for (const Value value : values) allowed.set(value);
    sets[variable] &= negated ? ~allowed : allowed;
  };
  for (const Test& fact : cause) allow_only(fact.variable, fact.values, false);
  // A cause takes it for granted that the game is not over.
  for (const Ending& ending : world.endings) {
    if (ending.when.size() != 1 || ending.when[0].same_as) continue;
    allow_only(ending.when[0].variable, ending.when[0].values, !ending.when[0].negated);
  }
  // That argument cannot tell a loop from a forced loss, unless it rules out every ending.
  const Requirement shown = world.requirement == Requirement::win ? Requirement::win : Requirement::ending;
  return std::ranges::any_of(sets, &ValueSet::none) ||
         !may_meet(world, shown, possible_values(world, std::move(sets)));
}

bool is_about_copies(const World& world, const Condition& cause) {
  return std::ranges::any_of(cause, [&](const auto& fact) {
    const Role role = world.variables[fact.variable].role;
    return role == Role::hand || role == Role::floor;
  });
}

/// `cause` names a place for each thing whose copies were folded. This says that every copy is in such a
/// place.
Condition unfolded(const World& world, const Condition& cause) {
  const auto carried = static_cast<Value>(world.domain(*world.room_variable()).size());
  Condition bounds;
  for (const auto& fact : cause) {
    const auto thing = fact.variable;
    const bool is_hand = world.variables[thing].role == Role::hand;
    if (!is_hand) bounds.push_back(fact);
    for (const VariableId id : world.variables.ids()) {
      const Variable& variable = world.variables[id];
      const bool is_of_thing =
          is_hand && (id == thing || (variable.role == Role::floor && variable.thing == thing));
      if (is_of_thing && std::ranges::count(fact.values, id == thing ? carried : variable.room) == 0)
        bounds.push_back({id, {0}});
    }
  }
  return bounds;
}

/// The findings that have a fatal move, and their causes as traps.
Hazards traps_of(const World& world, const Report& check) {
  const bool is_by_witnesses = check.engine == kWitnessEngine;
  const bool is_folded = rests_on(check, kFoldingCopies);
  const bool may_be_wider =
      is_by_witnesses ? world.requirement == Requirement::win_or_loss : check.stopped_by.has_value();
  Hazards hazards;
  std::optional<ValueSets> possible;
  std::set<std::vector<std::pair<VariableId, std::vector<Value>>>> seen;
  const auto add = [&](const Condition& cause, std::uint32_t finding) {
    std::vector<std::pair<VariableId, std::vector<Value>>> facts;
    for (const Test& fact : cause) facts.emplace_back(fact.variable, fact.values);
    if (!seen.insert(std::move(facts)).second) return;
    // A cause of the folded task, or of a search that was cut short, may be true only of the states that
    // were seen. It is proved again, or left out.
    const bool is_of_copies = is_folded && is_about_copies(world, cause);
    const Condition trap = is_of_copies ? unfolded(world, cause) : cause;
    if (is_of_copies || may_be_wider) {
      if (!possible) possible = possible_values(world);
      if (!is_evident(world, *possible, trap)) return;
    }
    hazards.traps.push_back({trap, finding});
  };
  for (const Finding& finding : check.findings) {
    if (finding.fatal.empty()) continue;
    const auto number = static_cast<std::uint32_t>(hazards.findings.size());
    hazards.findings.push_back({headline_of(finding), finding.fatal.front().location});
    if (is_by_witnesses) {
      // There, one action may be in several findings, so only the cause tells them apart.
      add(finding.condition, number);
      continue;
    }
    hazards.finding_of.resize(world.actions.size());
    for (const Finding::Fatal& move : finding.fatal) {
      hazards.finding_of[move.action_id] = number;
      for (const Condition& cause : move.conditions) add(cause, number);
    }
  }
  return hazards;
}

std::optional<std::string> why_traps_may_be_missed(const World& world, const Report& check,
                                                   bool has_findings) {
  if (std::ranges::none_of(world.endings, &Ending::won)) return std::nullopt;
  if (check.engine == kWitnessEngine) return "the world is too large for the check to see every state";
  if (check.stopped_by || check.verdict == Verdict::inconclusive) return "the check did not finish";
  if (has_findings && rests_on(check, kFoldingCopies)) return "the check took the copies of a thing for one";
  const auto is_lock = [&](const Finding& finding) { return stall_of(world, finding) == nullptr; };
  for (const OwnCheck& own : world.own_checks) {
    if (own.locks && !check.counts.states && std::ranges::any_of(check.traps(), is_lock))
      return "the check lists only the ways to lock a " + own.noun + " that were quick to reach";
  }
  for (const Finding& finding : check.findings) {
    if (std::ranges::any_of(finding.fatal, &Finding::Fatal::has_more_causes))
      return "some move is fatal for too many different reasons to list";
  }
  return std::nullopt;
}

}  // namespace

Hazards hazards_of(const World& world, const Report& check) {
  Hazards hazards = traps_of(world, check);
  Basis& basis = hazards.basis;
  basis.verdict = check.verdict;
  if (check.stopped_by != name_of(Stop::capacity)) basis.stopped_by = check.stopped_by;
  if (check.shortest_softlock == 0U) {
    basis.stuck_from_start = check.root_causes() > 0 ? check.findings.front().cause : "";
    // It always holds, and its number is that of no finding.
    hazards.traps = {KnownTrap{{}, static_cast<std::uint32_t>(hazards.findings.size())}};
  } else {
    basis.lower_bound = why_traps_may_be_missed(world, check, !hazards.findings.empty());
    hazards.live_states = least_live_states(check);
  }
  return hazards;
}

}  // namespace clew::simulation
