#include "engine/random/odds.hpp"

#include <algorithm>
#include <limits>
#include <new>

#include "engine/random/compiled_walks.hpp"
#include "graph/markov.hpp"

namespace clew {
namespace {

/// Adds up terms that are not negative, each an expected number of visits times a rounded chance.
class VisitSum {
 public:
  void add(double visits, double chance) {
    sum_ += static_cast<long double>(visits) * chance;
    ++terms_;
  }

  /// `error` is what the visits' own errors can come to.
  [[nodiscard]] Bounded bounded(double error, double chance_error) const {
    if (terms_ == 0) return {};
    const long double rounding =
        chance_error + 2 * std::numeric_limits<double>::epsilon() +
        static_cast<long double>(terms_) * std::numeric_limits<long double>::epsilon();
    return {static_cast<double>(sum_), static_cast<double>((error + sum_ * rounding) * (1 + rounding))};
  }

 private:
  long double sum_ = 0;
  std::uint64_t terms_ = 0;
};

std::size_t findings_named(const WalkRules& rules) {
  std::size_t count = 0;
  for (const KnownTrap& trap : rules.traps) count = std::max(count, std::size_t{trap.finding} + 1);
  for (const auto& finding : rules.finding_of) {
    if (finding) count = std::max(count, std::size_t{*finding} + 1);
  }
  return count;
}

Odds odds_of(const CompiledWalks& walks, const WalkGraph& graph, const Absorption& solved, Budget& budget) {
  const Task& task = walks.rules.task;
  const MarkovChain& chain = graph.chain;
  const auto key_of = [&](std::uint32_t state) { return &graph.keys[state * walks.words]; };
  const std::optional<VariableId> room = task.room_variable();
  Odds odds{.states = chain.states(), .edges = graph.edges, .moves = {solved.length, solved.length_error}};
  odds.last.resize(task.variables.size());
  if (room) odds.moves_in = odds.rounds_in = std::vector<double>(task.domain(*room).size());
  std::vector<VisitSum> endings(task.endings.size());
  std::vector<VisitSum> findings(findings_named(walks.rules));
  VisitSum stuck;
  VisitSum endless;
  VisitSum rounds;

  // Of a state at which walks stop.
  struct Stopping {
    VisitSum* sum = nullptr;
    std::optional<std::uint32_t> trap_finding;
  };
  budget.require(chain.states() * sizeof(Stopping));
  std::vector<Stopping> stops(chain.states());
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    if (state % 4096 == 0) budget.require();
    if (solved.is_transient[state]) continue;
    const State values = walks.generator.layout().unpack(key_of(state));
    const WalkEnd end = end_at(walks.rules, values, chain.row_starts[state] != chain.row_starts[state + 1]);
    stops[state] = {end.ending ? &endings[*end.ending] : end.stops() ? &stuck : &endless, end.trap_finding};
    for (const VariableId variable : values.ids())
      odds.last[variable] += solved.visits[state] * values[variable];
  }

  const auto arrive = [&](const Stopping& stop, double visits, double chance,
                          std::optional<std::uint32_t> finding) {
    stop.sum->add(visits, chance);
    if (!finding) finding = stop.trap_finding;
    if (finding && (stop.sum == &stuck || stop.sum == &endless)) findings[*finding].add(visits, chance);
  };
  if (!solved.is_transient[0]) arrive(stops[0], 1, 1, std::nullopt);
  auto blame = graph.blames.begin();
  for (std::uint32_t state = 0; state < chain.states(); ++state) {
    if (state % 4096 == 0) budget.require();
    if (!solved.is_transient[state]) continue;
    const double visits = solved.visits[state];
    if (graph.round_chance[state] > 0) rounds.add(visits, graph.round_chance[state]);
    if (room) {
      const Value here = walks.room.value_in(key_of(state));
      odds.moves_in[here] += visits;
      odds.rounds_in[here] += visits * graph.round_chance[state];
    }
    for (std::uint64_t move = chain.row_starts[state]; move < chain.row_starts[state + 1]; ++move) {
      if (solved.is_transient[chain.targets[move]]) continue;
      while (blame != graph.blames.end() && blame->move < move) ++blame;
      const bool is_blamed = blame != graph.blames.end() && blame->move == move;
      arrive(stops[chain.targets[move]], visits, chain.chances[move],
             is_blamed ? std::optional(blame->finding) : std::nullopt);
    }
  }

  const auto chance_of = [&](const VisitSum& sum) {
    const Bounded chance = sum.bounded(solved.absorption_error, chain.chance_error);
    return Bounded{std::min(chance.value, 1.0), std::min(chance.error, 1.0)};
  };
  for (const VisitSum& sum : endings) odds.endings.push_back(chance_of(sum));
  for (const VisitSum& sum : findings) odds.findings.push_back(chance_of(sum));
  odds.stuck = chance_of(stuck);
  odds.endless = chance_of(endless);
  odds.rounds = rounds.bounded(solved.visits_error, chain.chance_error);
  return odds;
}

}  // namespace

Odds exact_odds(const WalkRules& rules, std::uint64_t max_states, Workers& workers, Budget& budget) try {
  const CompiledWalks walks(rules);
  const WalkGraph graph = walk_graph(walks, max_states, workers, budget);
  return odds_of(walks, graph, absorption_of(graph.chain, workers, budget), budget);
} catch (const std::bad_alloc&) {
  budget.stop(Stop::memory);
  throw OutOfBudget{};
}

}  // namespace clew
