#include "checker/explain/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/explain/findings.hpp"
#include "checker/explain/prizes.hpp"
#include "support/text.hpp"
#include "worlds/model/phrasing.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostPartsExplained = 4;
constexpr std::size_t kMostLinks = 3;

class Tracer {
 public:
  Tracer(const World& world, const Circuit& circuit, const State& before, const State& doomed)
      : circuit_(circuit), world_(world), before_(before), estimator_(circuit), horizon_(circuit) {
    horizon_.look_from(doomed);
  }

  /// Follows the cheapest way that there was, always into a need that can no longer be met.
  std::optional<Remark> explain(Gate gate, const std::string& what) {
    if (horizon_.is_on(gate) || !estimator_.to_all(before_, {&gate, 1})) return std::nullopt;
    std::vector<const Circuit::Rule*> chain;
    for (std::optional<Gate> next = gate; next; next = lost_input_of(gate)) {
      gate = *next;
      if (circuit_.parts[gate].rule == Circuit::kNoRule) continue;
      const Circuit::Rule& rule = circuit_.rules[circuit_.parts[gate].rule];
      // Of a long walk, only the step that is barred matters.
      if (!chain.empty() && chain.back()->walks_to && circuit_.room && is_by_room_) chain.pop_back();
      chain.push_back(&rule);
    }
    if (gate >= circuit_.facts) return std::nullopt;
    const Write fact = circuit_.meaning_of(gate);
    if (chain.size() > kMostLinks) chain.erase(chain.begin(), chain.end() - kMostLinks);
    std::string text = what;
    for (const Circuit::Rule* rule : chain)
      text += fmt::format("{} takes {}", rule == chain.front() ? "" : ", which", name_of(*rule));
    text += fmt::format("{} needs that {}, and that can never be so again", chain.empty() ? "" : ", which",
                        phrase(world_, fact.variable, {fact.value}));
    return Remark{std::move(text),
                  world_.locate(chain.empty() ? world_.variables[fact.variable].source
                                              : world_.actions[chain.back()->action].source)};
  }

 private:
  std::optional<Gate> lost_input_of(Gate gate) {
    if (gate < circuit_.facts) is_by_room_ = circuit_.meaning_of(gate).variable == circuit_.room;
    if (!circuit_.parts[gate].is_and) return estimator_.support_of(gate);
    const auto inputs = circuit_.inputs.of(gate);
    return *std::ranges::find_if(inputs, [&](Gate input) { return !horizon_.is_on(input); });
  }

  [[nodiscard]] std::string name_of(const Circuit::Rule& rule) const {
    std::string label = in_quotes(world_.actions[rule.action].label);
    const auto rooms = std::ranges::find(rule.guard, circuit_.room, &Bound::variable);
    if (!world_.own_room() || rooms == rule.guard.end() || rooms->values.size() != 1) return label;
    return fmt::format("{} in {}", label, world_.domain(*circuit_.room)[rooms->values.front()].name);
  }

  const Circuit& circuit_;
  const World& world_;
  const State& before_;
  Estimator estimator_;
  Horizon horizon_;
  bool is_by_room_ = false;
};

/// The odds of the outcome, and its last words or else what it changes.
Remark bad_luck_of(const World& world, const Trap& trap) {
  const Case& taken = *case_taken(world.actions[trap.trace.back().action], trap.from);
  double fatal = 0;
  double all = 0;
  std::string what = listed(phrase_changes(world, trap.from, trap.to));
  for (const Outcome& outcome : taken.outcomes) {
    const double weight = outcome.weight_from ? trap.from[*outcome.weight_from] : outcome.weight;
    all += weight;
    std::vector<const Step*> ran;
    if (state_after(world, outcome, trap.from, &ran) != trap.to) continue;
    fatal += weight;
    for (const Step* step : ran) {
      if (step->kind == Step::Kind::say) what = in_quotes(world.prose[step->prose].first);
    }
  }
  return {fmt::format("it is fatal by a chance of {:.0f}%: {}", 100 * fatal / all, what),
          world.locate(taken.source)};
}

}  // namespace

std::vector<Remark> why_hopeless(const World& world, const Circuit& circuit, Requirement requirement,
                                 const State& before, const State& doomed) {
  Tracer tracer(world, circuit, before, doomed);
  std::vector<Remark> remarks;
  for (const std::size_t i : prizes_wanted(world)) {
    if (requirement == Requirement::ending || remarks.size() == kMostPartsExplained) break;
    if (auto remark =
            tracer.explain(circuit.prizes[i].gate, fmt::format("bringing {} home", world.subgoals[i].name)))
      remarks.push_back(std::move(*remark));
  }
  if (!remarks.empty()) return remarks;
  const bool is_win = requirement != Requirement::ending;
  if (auto remark =
          tracer.explain(is_win ? circuit.win : circuit.any_ending, is_win ? "the win" : "an ending"))
    remarks.push_back(std::move(*remark));
  return remarks;
}

Finding finding_for(const World& world, const Circuit& circuit, Requirement requirement,
                    const Mistake& mistake) {
  const Trap& first = mistake.traps.front();
  const FatalMove move{first.trace.back(), first.from, first.to, {first.trace.size() - 1, false}};
  Finding finding = unexplained_finding(world, move, first.trace, mistake.cause,
                                        words_for(world, circuit.possible, mistake.cause));
  if (first.to != first.doomed) finding.cause += " (once the game's question is answered)";
  finding.fatal.clear();
  for (const Trap& trap : mistake.traps) {
    const ActionId id = trap.trace.back().action;
    auto entry = std::ranges::find(finding.fatal, id, &Finding::Fatal::action_id);
    if (entry == finding.fatal.end()) {
      entry = finding.fatal.insert(
          entry, {.action = world.actions[id].label,
                  .location = world.locate(world.actions[id].source),
                  .causes = {finding.cause},
                  .action_id = id,
                  .by_chance = case_taken(world.actions[id], trap.from)->outcomes.size() > 1});
    }
    if (circuit.room) entry->rooms.push_back(world.domain(*circuit.room)[trap.from[*circuit.room]].id);
  }
  finding.why = why_hopeless(world, circuit, requirement, first.from, first.doomed);
  if (finding.fatal.front().by_chance) finding.why.insert(finding.why.begin(), bad_luck_of(world, first));
  if (first.safe_move && first.safe_move->action != move.choice.action)
    finding.safe_move = world.actions[first.safe_move->action].label;
  return finding;
}

}  // namespace clew
