#include "engine/random/odds.hpp"

#include <algorithm>
#include <limits>
#include <new>

#include "engine/random/walk_graph.hpp"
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

class OddsMaker {
 public:
  OddsMaker(const CompiledWalks& walks, const WalkGraph& graph, const Absorption& solved, Budget& budget)
      : rules_(walks.rules),
        layout_(walks.generator.layout()),
        graph_(graph),
        chain_(graph.chain),
        solved_(solved),
        budget_(budget),
        room_(rules_.task.room_variable()),
        endings_(rules_.task.endings.size()),
        findings_(findings_named(rules_)) {
    odds_.last.resize(rules_.task.variables.size());
    if (room_) odds_.moves_in = odds_.rounds_in = std::vector<double>(rules_.task.domain(*room_).size());
  }

  Odds make() && {
    budget_.require(chain_.states() * sizeof(Fate));
    fates_.resize(chain_.states());
    for (std::uint32_t state = 0; state < chain_.states(); ++state) {
      heed(state);
      if (!solved_.is_transient[state]) judge(state);
    }
    if (!solved_.is_transient[0]) arrive(0, 1, 1, std::nullopt);
    auto blame = graph_.blames.begin();
    for (std::uint32_t state = 0; state < chain_.states(); ++state) {
      heed(state);
      if (!solved_.is_transient[state]) continue;
      count_moves(state);
      for (std::uint64_t move = chain_.row_starts[state]; move < chain_.row_starts[state + 1]; ++move) {
        if (solved_.is_transient[chain_.targets[move]]) continue;
        while (blame != graph_.blames.end() && blame->move < move) ++blame;
        const bool is_blamed = blame != graph_.blames.end() && blame->move == move;
        arrive(chain_.targets[move], solved_.visits[state], chain_.chances[move],
               is_blamed ? std::optional(blame->finding) : std::nullopt);
      }
    }

    odds_.states = chain_.states();
    odds_.edges = graph_.edges;
    for (const VisitSum& sum : endings_) odds_.endings.push_back(chance_of(sum));
    for (const VisitSum& sum : findings_) odds_.findings.push_back(chance_of(sum));
    odds_.stuck = chance_of(stuck_);
    odds_.endless = chance_of(endless_);
    odds_.moves = {solved_.length, solved_.length_error};
    odds_.rounds = rounds_.bounded(solved_.visits_error, chain_.chance_error);
    return std::move(odds_);
  }

 private:
  /// Of a state at which walks stop.
  struct Fate {
    VisitSum* sum = nullptr;
    std::optional<std::uint32_t> trap_finding;
  };

  void heed(std::uint32_t state) {
    if (state % 4096 == 0) budget_.require();
  }
  [[nodiscard]] const Word* key_of(std::uint32_t state) const {
    return &graph_.keys[state * layout_.words()];
  }

  [[nodiscard]] Bounded chance_of(const VisitSum& sum) const {
    const Bounded chance = sum.bounded(solved_.absorption_error, chain_.chance_error);
    return {std::min(chance.value, 1.0), std::min(chance.error, 1.0)};
  }

  void judge(std::uint32_t state) {
    const State values = layout_.unpack(key_of(state));
    const WalkEnd end = end_at(rules_, values, chain_.row_starts[state] != chain_.row_starts[state + 1]);
    fates_[state] = {end.ending    ? &endings_[*end.ending]
                     : end.stops() ? &stuck_
                                   : &endless_,
                     end.trap_finding};
    for (const VariableId variable : values.ids())
      odds_.last[variable] += solved_.visits[state] * values[variable];
  }

  void count_moves(std::uint32_t state) {
    const double visits = solved_.visits[state];
    if (graph_.round_chance[state] > 0) rounds_.add(visits, graph_.round_chance[state]);
    if (!room_) return;
    const Value room = layout_.field(*room_).value_in(key_of(state));
    odds_.moves_in[room] += visits;
    odds_.rounds_in[room] += visits * graph_.round_chance[state];
  }

  void arrive(std::uint32_t state, double visits, double chance, std::optional<std::uint32_t> finding) {
    const Fate& fate = fates_[state];
    fate.sum->add(visits, chance);
    if (!finding) finding = fate.trap_finding;
    if (finding && (fate.sum == &stuck_ || fate.sum == &endless_)) findings_[*finding].add(visits, chance);
  }

  const WalkRules& rules_;
  const KeyLayout& layout_;
  const WalkGraph& graph_;
  const MarkovChain& chain_;
  const Absorption& solved_;
  Budget& budget_;
  std::optional<VariableId> room_;
  std::vector<Fate> fates_;
  std::vector<VisitSum> endings_;
  std::vector<VisitSum> findings_;
  VisitSum stuck_;
  VisitSum endless_;
  VisitSum rounds_;
  Odds odds_;
};

}  // namespace

Odds exact_odds(const WalkRules& rules, std::uint64_t max_states, Workers& workers, Budget& budget) {
  try {
    const CompiledWalks walks(rules);
    const WalkGraph graph = walk_graph(walks, max_states, workers, budget);
    const Absorption solved = absorption_of(graph.chain, workers, budget);
    return OddsMaker(walks, graph, solved, budget).make();
  } catch (const std::bad_alloc&) {
    budget.stop(Stop::memory);
    throw OutOfBudget{};
  }
}

}  // namespace clew
