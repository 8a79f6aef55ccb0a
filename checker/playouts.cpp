#include "checker/playouts.hpp"

#include <algorithm>

#include "checker/cause.hpp"
#include "checker/findings.hpp"
#include "checker/own_checks.hpp"
#include "engine/chance/wanderer.hpp"

namespace clew {
namespace {

constexpr std::uint64_t kPlayoutSeed = 1;
constexpr std::uint32_t kLongestPlayout = 5'000;
constexpr std::uint64_t kPlayoutsInABatch = 2'000;
constexpr std::uint64_t kMovesOfAllPlayouts = 20'000'000;
constexpr std::uint64_t kMovesOfAllWatchedPlayouts = 200'000;

std::optional<Trace> shortest_playout(const WalkRules& rules, const std::function<bool(const Walk&)>& fits,
                                      Budget& budget) {
  const Wanderer wanderer(rules);
  std::optional<std::pair<std::uint32_t, std::uint64_t>> best;
  for (std::uint64_t first = 0, moves = 0; !best && moves < kMovesOfAllPlayouts; first += kPlayoutsInABatch) {
    budget.require();
    wanderer.walk(kPlayoutSeed, first, kPlayoutsInABatch, [&](std::uint64_t run, const Walk& walk) {
      moves += walk.moves + 1;
      if (fits(walk) && (!best || std::pair(walk.moves, run) < *best)) best = {walk.moves, run};
    });
  }
  if (!best) return std::nullopt;
  Trace trace;
  (void)walk_plainly(
      rules, kPlayoutSeed, best->second,
      [&](ActionId action, const Outcome& /*outcome*/, const State& before, const State& after) {
        std::vector<Move> moves;
        append_moves(rules.model, action, before, moves);
        const auto move = std::ranges::find(moves, after, &Move::next);
        if (move != moves.end()) trace.push_back({action, static_cast<std::uint32_t>(move - moves.begin())});
      });
  return trace;
}

}  // namespace

std::optional<Trace> win_by_luck(const Model& world, Budget& budget) {
  return shortest_playout(
      {.model = world, .max_moves = kLongestPlayout},
      [](const Walk& walk) { return walk.end == Walk::End::won; }, budget);
}

std::optional<Trace> halt_by_luck(const Model& world, ActionId action, Budget& budget) {
  WalkRules rules{.model = world, .max_moves = kLongestPlayout};
  rules.finding_of.resize(world.actions.size());
  rules.finding_of[action] = 0;
  return shortest_playout(
      rules, [](const Walk& walk) { return walk.end == Walk::End::stuck && walk.finding; }, budget);
}

std::optional<Finding> lock_by_luck(const Model& world, const Finding& lock, Budget& budget) {
  WalkRules rules{.model = world, .max_moves = kLongestPlayout};
  for (const Finding::Fatal& move : lock.fatal) {
    for (const Bounds& cause : move.cause_bounds) rules.traps.push_back({condition_of(cause)});
  }
  const auto trace = shortest_playout(
      rules, [](const Walk& walk) { return walk.finding && walk.moves > 0; }, budget);
  if (!trace) return std::nullopt;
  FatalMove move{trace->back(),
                 replay(world, world.start, {trace->begin(), trace->end() - 1}),
                 {},
                 {trace->size() - 1, false}};
  move.to = replay(world, move.from, {move.choice});
  const Condition& cause = std::ranges::find_if(rules.traps, [&](const KnownTrap& trap) {
                             return holds(trap.when, move.to);
                           })->when;
  Report report{
      .findings = {finding_for(world, move, *trace, cause, CauseFinder(world, Requirement::win, budget))}};
  Finding& real = report.findings.front();
  for (const Finding::Fatal& other : lock.fatal) {
    if (other.action_index != index_of(move.choice.action)) real.fatal.push_back(other);
  }
  word_own_findings(world, report);
  return std::move(report.findings.front());
}

FeaturesMet features_witnessed(const Model& world, const FeaturesMet& wanted, const Trace& trace,
                               Budget& budget) {
  FeaturesMet met(wanted.size());
  std::vector<FeatureId> missing;
  for (const FeatureId id : wanted.ids()) {
    if (wanted[id]) missing.push_back(id);
  }
  const auto look = [&](const State& state) {
    const bool is_over = ending_of(world, state) != nullptr;
    std::erase_if(missing, [&](FeatureId id) {
      const Feature& feature = world.features[id];
      const bool is_met =
          (!is_over || feature.kind == Feature::Kind::room) &&
          std::ranges::any_of(feature.ways, [&](const Condition& way) { return holds(way, state); });
      met[id] = is_met;
      return is_met;
    });
  };
  State now = world.start;
  look(now);
  for (const Choice& choice : trace) look(now = replay(world, std::move(now), {choice}));
  const WalkRules rules{.model = world, .max_moves = kLongestPlayout};
  const auto look_after = [&](ActionId /*action*/, const Outcome& /*outcome*/, const State& /*before*/,
                              const State& after) { look(after); };
  for (std::uint64_t run = 0, moves = 0; !missing.empty() && moves < kMovesOfAllWatchedPlayouts; ++run) {
    budget.require();
    moves += walk_plainly(rules, kPlayoutSeed, run, look_after).moves + 1;
  }
  return met;
}

}  // namespace clew
