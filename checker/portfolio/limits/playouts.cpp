#include "checker/portfolio/limits/refinement.hpp"

#include <algorithm>

#include "engine/random/random_walker.hpp"

namespace clew {
namespace {

constexpr std::uint64_t kPlayoutSeed = 1;
constexpr std::uint32_t kLongestPlayout = 5'000;
constexpr std::uint64_t kPlayoutsInABatch = 2'000;
constexpr std::uint64_t kMovesOfAllPlayouts = 20'000'000;
constexpr std::uint64_t kMovesOfAllWatchedPlayouts = 200'000;

std::optional<Trace> shortest_playout(const WalkRules& rules, const std::function<bool(const Walk&)>& fits,
                                      Budget& budget) {
  const RandomWalker walker(rules);
  std::optional<std::pair<std::uint32_t, std::uint64_t>> best;
  for (std::uint64_t first = 0, moves = 0; !best && moves < kMovesOfAllPlayouts; first += kPlayoutsInABatch) {
    walker.walk(kPlayoutSeed, first, kPlayoutsInABatch, [&](std::uint64_t run, const Walk& walk) {
      budget.require();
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
        append_moves(rules.task, action, before, moves);
        const auto move = std::ranges::find(moves, after, &Move::next);
        if (move != moves.end()) trace.push_back({action, static_cast<std::uint32_t>(move - moves.begin())});
      });
  return trace;
}

class FeatureWatch {
 public:
  FeatureWatch(const World& world, const std::vector<FeatureId>& wanted, FeaturesMet& met)
      : world_(world), met_(met) {
    for (const FeatureId id : wanted) {
      if (!met[id]) missing_.emplace_back(id, actions_showing(world, id));
    }
    look(world.start);
  }

  [[nodiscard]] bool is_done() const { return missing_.empty(); }

  void look(const State& state) {
    const bool is_over = ending_of(world_, state) != nullptr;
    std::erase_if(missing_, [&](const Missing& missing) {
      const Feature& feature = world_.features[missing.first];
      const auto shows_it = [&](ActionId action) {
        const Case* taken = case_taken(world_.actions[action], state);
        return taken != nullptr && std::ranges::count(taken->shows, missing.first) > 0;
      };
      const bool is_met =
          (!is_over || feature.kind == Feature::Kind::room) &&
          std::ranges::any_of(feature.ways, [&](const Condition& way) { return holds(way, state); }) &&
          (missing.second.empty() || std::ranges::any_of(missing.second, shows_it));
      met_[missing.first] = is_met;
      return is_met;
    });
  }

 private:
  using Missing = std::pair<FeatureId, std::vector<ActionId>>;

  const World& world_;
  FeaturesMet& met_;
  std::vector<Missing> missing_;
};

}  // namespace

std::optional<Trace> win_by_luck(const World& world, Budget& budget) {
  return shortest_playout(
      {.task = world, .max_moves = kLongestPlayout},
      [](const Walk& walk) { return walk.end == Walk::End::won; }, budget);
}

std::optional<Trace> halt_by_luck(const World& world, ActionId action, Budget& budget) {
  WalkRules rules{.task = world, .max_moves = kLongestPlayout};
  rules.finding_of.resize(world.actions.size());
  rules.finding_of[action] = 0;
  return shortest_playout(
      rules, [](const Walk& walk) { return walk.end == Walk::End::stuck && walk.finding; }, budget);
}

std::optional<Trace> trap_by_luck(const World& world, const std::vector<Condition>& causes, Budget& budget) {
  WalkRules rules{.task = world, .max_moves = kLongestPlayout};
  for (const Condition& cause : causes) rules.traps.push_back({cause});
  return shortest_playout(
      rules, [](const Walk& walk) { return walk.finding && walk.moves > 0; }, budget);
}

std::vector<ActionId> actions_showing(const World& world, FeatureId feature) {
  std::vector<ActionId> actions;
  const auto shows_it = [&](const Case& option) { return std::ranges::count(option.shows, feature) > 0; };
  for (const ActionId id : world.actions.ids()) {
    if (std::ranges::any_of(world.actions[id].cases, shows_it)) actions.push_back(id);
  }
  return actions;
}

void note_features_along(const World& world, const Trace& trace, const std::vector<FeatureId>& wanted,
                         FeaturesMet& met) {
  FeatureWatch watch(world, wanted, met);
  for (const State& state : states_along(world, world.start, trace)) watch.look(state);
}

void note_features_by_luck(const World& world, const std::vector<FeatureId>& wanted, FeaturesMet& met,
                           Budget& budget) {
  FeatureWatch watch(world, wanted, met);
  const WalkRules rules{.task = world, .max_moves = kLongestPlayout};
  const auto look_after = [&](ActionId /*action*/, const Outcome& /*outcome*/, const State& /*before*/,
                              const State& after) {
    budget.require();
    watch.look(after);
  };
  for (std::uint64_t run = 0, moves = 0; !watch.is_done() && moves < kMovesOfAllWatchedPlayouts; ++run)
    moves += walk_plainly(rules, kPlayoutSeed, run, look_after).moves + 1;
}

}  // namespace clew
