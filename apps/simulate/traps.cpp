#include "apps/simulate/traps.hpp"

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

class HazardFinder {
 public:
  HazardFinder(const World& world, const Report& check)
      : world_(world),
        check_(check),
        is_by_witnesses_(check.engine == kWitnessEngine),
        is_folded_(rests_on(check, kFoldingCopies)) {}

  Hazards run() && {
    Basis& basis = hazards_.basis;
    basis.verdict = check_.verdict;
    if (check_.stopped_by != name_of(Stop::capacity)) basis.stopped_by = check_.stopped_by;
    for (const Finding& finding : check_.findings) {
      if (!finding.fatal.empty()) add(finding);
    }
    if (check_.shortest_softlock == 0U) {
      basis.stuck_from_start = check_.root_causes() > 0 ? check_.findings.front().cause : "";
      // It always holds, and its number is that of no finding.
      hazards_.traps = {KnownTrap{{}, static_cast<std::uint32_t>(hazards_.findings.size())}};
    } else {
      basis.lower_bound = gap();
      hazards_.live_states = least_live_states(check_);
    }
    return std::move(hazards_);
  }

 private:
  void add(const Finding& finding) {
    const auto number = static_cast<std::uint32_t>(hazards_.findings.size());
    hazards_.findings.push_back({headline_of(finding), finding.fatal.front().location});
    // There, one action may be in several findings, so only the cause tells them apart.
    if (is_by_witnesses_) return add(finding.condition, number);
    hazards_.finding_of.resize(world_.actions.size());
    for (const Finding::Fatal& move : finding.fatal) {
      hazards_.finding_of[move.action_id] = number;
      has_more_causes_ = has_more_causes_ || move.has_more_causes;
      for (const Condition& cause : move.conditions) add(cause, number);
    }
  }

  void add(const Condition& cause, std::uint32_t finding) {
    std::vector<std::pair<VariableId, std::vector<Value>>> facts;
    for (const Test& fact : cause) facts.emplace_back(fact.variable, fact.values);
    if (!seen_.insert(std::move(facts)).second) return;
    // A cause of the folded task, or of a search that was cut short, may be true only of the states that
    // were seen. It is proved again, or left out.
    const bool is_of_copies = is_folded_ && is_about_copies(world_, cause);
    const Condition trap = is_of_copies ? unfolded(world_, cause) : cause;
    const bool may_be_wider =
        is_by_witnesses_ ? world_.requirement == Requirement::win_or_loss : check_.stopped_by.has_value();
    if (is_of_copies || may_be_wider) {
      if (!possible_) possible_ = possible_values(world_);
      if (!is_evident(world_, *possible_, trap)) return;
    }
    hazards_.traps.push_back({trap, finding});
  }

  [[nodiscard]] std::optional<std::string> gap() const {
    if (std::ranges::none_of(world_.endings, &Ending::won)) return std::nullopt;
    if (is_by_witnesses_) return "the world is too large for the check to see every state";
    if (check_.stopped_by || check_.verdict == Verdict::inconclusive) return "the check did not finish";
    if (is_folded_ && !hazards_.findings.empty()) return "the check took the copies of a thing for one";
    const auto is_lock = [&](const Finding& finding) { return stall_of(world_, finding) == nullptr; };
    for (const OwnCheck& own : world_.own_checks) {
      if (own.locks && !check_.counts.states && std::ranges::any_of(check_.traps(), is_lock))
        return "the check lists only the ways to lock a " + own.noun + " that were quick to reach";
    }
    if (has_more_causes_) return "some move is fatal for too many different reasons to list";
    return std::nullopt;
  }

  const World& world_;
  const Report& check_;
  bool is_by_witnesses_;
  bool is_folded_;
  std::optional<ValueSets> possible_;
  bool has_more_causes_ = false;
  std::set<std::vector<std::pair<VariableId, std::vector<Value>>>> seen_;
  Hazards hazards_;
};

}  // namespace

Hazards hazards_of(const World& world, const Report& check) { return HazardFinder(world, check).run(); }

Hazards hazards_unchecked(const World& world) {
  Hazards hazards;
  if (std::ranges::any_of(world.endings, &Ending::won))
    hazards.basis.lower_bound = "the world was not checked";
  return hazards;
}

}  // namespace clew::simulation
