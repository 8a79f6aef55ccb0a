#include "checker/explain/dead_ends.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/explain/findings.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"
#include "worlds/phrasing.hpp"

namespace clew {
namespace {

constexpr std::size_t kMostPartsExplained = 4;
constexpr std::size_t kMostLinks = 3;

class Tracer {
 public:
  Tracer(const World& world, const RelaxedTask& relaxed, const State& before, const State& doomed)
      : relaxed_(relaxed), world_(world), before_(before), heuristic_(relaxed), exploration_(relaxed) {
    exploration_.explore(doomed);
  }

  /// Follows the cheapest way that there was, always into a need that can no longer be met.
  std::optional<Remark> explain(NodeId node, const std::string& what) {
    if (exploration_.is_reached(node) || !heuristic_.plan(before_, {&node, 1})) return std::nullopt;
    std::vector<const RelaxedTask::Rule*> chain;
    for (std::optional<NodeId> next = node; next; next = lost_input_of(node)) {
      node = *next;
      if (relaxed_.nodes[node].rule == RelaxedTask::kNoRule) continue;
      const RelaxedTask::Rule& rule = relaxed_.rules[relaxed_.nodes[node].rule];
      // Of a long walk, only the step that is barred matters.
      if (!chain.empty() && chain.back()->walks_to && relaxed_.room && is_by_room_) chain.pop_back();
      chain.push_back(&rule);
    }
    if (node >= relaxed_.facts.size()) return std::nullopt;
    const Write fact = relaxed_.facts[node];
    if (chain.size() > kMostLinks) chain.erase(chain.begin(), chain.end() - kMostLinks);
    std::string text = what;
    for (const RelaxedTask::Rule* rule : chain)
      text += fmt::format("{} takes {}", rule == chain.front() ? "" : ", which", name_of(*rule));
    text += fmt::format("{} needs that {}, and that can never be so again", chain.empty() ? "" : ", which",
                        phrase(world_, fact.variable, {fact.value}));
    return Remark{std::move(text),
                  world_.locate(chain.empty() ? world_.variables[fact.variable].source
                                              : world_.actions[chain.back()->action].source)};
  }

 private:
  std::optional<NodeId> lost_input_of(NodeId node) {
    if (node < relaxed_.facts.size()) is_by_room_ = relaxed_.facts[node].variable == relaxed_.room;
    if (!relaxed_.nodes[node].is_and) return heuristic_.support_of(node);
    const auto inputs = relaxed_.inputs(node);
    return *std::ranges::find_if(inputs, [&](NodeId input) { return !exploration_.is_reached(input); });
  }

  [[nodiscard]] std::string name_of(const RelaxedTask::Rule& rule) const {
    std::string label = in_quotes(world_.actions[rule.action].label);
    const Values* rooms = relaxed_.rooms_of(rule);
    if (!world_.own_room() || rooms == nullptr || rooms->size() != 1) return label;
    return fmt::format("{} in {}", label, world_.domain(*relaxed_.room)[rooms->front()].name);
  }

  const RelaxedTask& relaxed_;
  const World& world_;
  const State& before_;
  AdditiveHeuristic heuristic_;
  RelaxedExploration exploration_;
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

std::vector<Remark> why_hopeless(const World& world, const RelaxedTask& relaxed, Requirement requirement,
                                 const State& before, const State& doomed) {
  Tracer tracer(world, relaxed, before, doomed);
  std::vector<Remark> remarks;
  for (const std::size_t i : subgoals_wanted(world)) {
    if (requirement == Requirement::ending || remarks.size() == kMostPartsExplained) break;
    if (auto remark =
            tracer.explain(relaxed.subgoals[i].node,
                           fmt::format("bringing {} {}", world.subgoals[i].name, world.glossary.achieved)))
      remarks.push_back(std::move(*remark));
  }
  if (!remarks.empty()) return remarks;
  const bool is_win = requirement != Requirement::ending;
  if (auto remark =
          tracer.explain(is_win ? relaxed.win : relaxed.any_ending, is_win ? "the win" : "an ending"))
    remarks.push_back(std::move(*remark));
  return remarks;
}

Finding finding_for(const World& world, const RelaxedTask& relaxed, Requirement requirement,
                    const Mistake& mistake) {
  const Trap& first = mistake.traps.front();
  const FatalMove fatal{first.trace.back(), first.from, first.to, {first.trace.size() - 1, false}};
  Finding finding = make_finding(world, fatal, first.trace, mistake.cause,
                                 words_for(world, relaxed.possible, mistake.cause));
  if (first.to != first.doomed) finding.cause += " (once the game's question is answered)";
  finding.fatal.clear();
  for (const Trap& trap : mistake.traps) {
    const ActionId id = trap.trace.back().action;
    Finding::Fatal move = fatal_entry(world, id, trap.from);
    move.causes = {finding.cause};
    move.by_chance = case_taken(world.actions[id], trap.from)->outcomes.size() > 1;
    const auto known = std::ranges::find(finding.fatal, id, &Finding::Fatal::action_id);
    known == finding.fatal.end() ? finding.fatal.push_back(std::move(move))
                                 : extend(known->rooms, move.rooms);
  }
  finding.why = why_hopeless(world, relaxed, requirement, first.from, first.doomed);
  if (finding.fatal.front().by_chance) finding.why.insert(finding.why.begin(), bad_luck_of(world, first));
  if (first.safe_move && first.safe_move->action != fatal.choice.action)
    finding.safe_move = world.actions[first.safe_move->action].label;
  return finding;
}

}  // namespace clew
