#include <random>

#include "engine/search.hpp"
#include "engine/symbolic/invariant.hpp"

namespace clew::symbolic {
namespace {

constexpr std::size_t kMovesOfAllGames = 12'000;
constexpr std::size_t kMostMovesOfAGame = 600;
constexpr std::size_t kMostGuidedStates = 2'000;
constexpr std::uint64_t kStepsForAnInterpretedState = 100;
constexpr std::uint64_t kStepsForAPlainAnswer = 600'000;

/// The first of `layers` that holds `state`; their count if none does.
std::size_t layer_of(const TransitionSystem& system, const std::vector<Node>& layers, const State& state) {
  const auto lacks = [&](Node layer) { return !system.contains(layer, state); };
  return static_cast<std::size_t>(std::partition_point(layers.begin(), layers.end(), lacks) - layers.begin());
}

/// For each number of moves, the states of `within` that are so near to `target`; until one holds `state`,
/// or, if that is null, until there are no more.
std::vector<Node> layers_by_distance(TransitionSystem& system, Node target, Node within, const State* state) {
  std::vector<Node> layers{target};
  while (state == nullptr || !system.contains(layers.back(), *state)) {
    const Node next = system.forest().unite(layers.back(), system.previous(layers.back(), within));
    if (next == layers.back()) break;
    layers.push_back(next);
  }
  return layers;
}

}  // namespace

InvariantSearch::InvariantSearch(const Task& task, TransitionSystem& system)
    : task_(task),
      system_(system),
      forest_(system.forest()),
      abstraction_(without_weights(task, system.encoding()), {}, forest_.effort()),
      invariant_(invariant_of(task, system, abstraction_)),
      rooms_{invariant_} {
  const FlatTask& flat = system.encoding().flat();
  if (!flat.room || flat.possible[*flat.room].size() == 1) return;
  rooms_.clear();
  for (const Value room : flat.possible[*flat.room])
    rooms_.insert(rooms_.begin(), system.where(invariant_, {{*flat.room, {room}}}));
}

// How far off a target is depends on the whole bag, but whether it can be reached seldom does. So each room
// is finished before the next is begun, and that starts from a simple set again.
InvariantSearch::Layers InvariantSearch::layers_by_room(Node target, bool until_start) {
  Layers layers{target};
  for (std::size_t before = 0; std::exchange(before, layers.size()) < layers.size();) {
    for (const Node room : rooms_) {
      const Layers more =
          layers_by_distance(system_, layers.back(), room, until_start ? &task_.start : nullptr);
      layers.insert(layers.end(), more.begin() + 1, more.end());
    }
  }
  return layers;
}

Node InvariantSearch::reaching(Node set) { return layers_by_room(set, false).back(); }

bool InvariantSearch::is_reached(Node set) {
  if (set == kEmpty) return false;
  if (sampled_route(set) || guided_route(set)) return true;
  const Layers layers = layers_by_room(set, true);
  if (!system_.contains(layers.back(), task_.start)) return false;
  (void)remember(descend(layers));
  return true;
}

std::optional<bool> InvariantSearch::is_plainly_reached(Node set) {
  if (games_.empty()) play_games();
  try {
    const Effort::Ceiling ceiling(forest_.effort(), kStepsForAPlainAnswer);
    return is_reached(set);
  } catch (const Effort::OverCeiling&) {
    return std::nullopt;
  }
}

Route InvariantSearch::shortest_route(Node target) {
  if (auto route = guided_route(target)) return std::move(*route);
  // The nearest is most likely in the first room that has any.
  for (auto room = rooms_.rbegin(); room != rooms_.rend(); ++room) {
    const Layers layers = layers_by_room(forest_.intersect(target, *room), true);
    if (!system_.contains(layers.back(), task_.start)) continue;
    (void)remember(descend(layers));
    break;
  }
  // No trace is shorter in the world than in the abstraction, so most states are too far out to beat a known
  // one.
  const std::size_t known = any_route(target).trace.size();
  if (near_start_.empty()) near_start_.push_back(abstraction_.only(task_.start));
  while (near_start_.size() <= known) near_start_.push_back(abstraction_.spread(near_start_.back()));
  const auto near = [&](std::size_t moves) {
    return forest_.intersect(invariant_, system_.translate(abstraction_, near_start_[moves]));
  };
  Layers layers{forest_.intersect(target, near(known))};
  for (std::size_t left = known; left > 0 && !system_.contains(layers.back(), task_.start);)
    layers.push_back(forest_.unite(layers.back(), system_.previous(layers.back(), near(--left))));
  return remember(descend(layers));
}

Route InvariantSearch::any_route(Node target) {
  std::optional<Route> route = sampled_route(target);
  if (!route) route = descend(layers_by_room(target, true));
  route->is_shortest = false;
  return std::move(*route);
}

Route InvariantSearch::descend(const Layers& layers) {
  Route route{.end = task_.start};
  for (std::size_t layer = layer_of(system_, layers, route.end); layer > 0;) {
    const std::vector<Move> moves = moves_from(task_, route.end);
    const auto layer_after = [&](const Move& move) { return layer_of(system_, layers, move.next); };
    const auto best = std::ranges::min_element(moves, {}, layer_after);
    route.take(moves, best != moves.end() && layer_after(*best) < layer ? best : moves.cend());
    layer = layer_after(*best);
  }
  return route;
}

// A* on real states. The abstraction can do all that they can, so its distances are never too long.
std::optional<Route> InvariantSearch::guided_route(Node target) {
  const std::vector<Node> layers = layers_by_distance(abstraction_, abstraction_.translate(system_, target),
                                                      abstraction_.translate(system_, invariant_), nullptr);
  const auto successors = [&](const State& state) {
    forest_.effort().spend(kStepsForAnInterpretedState);
    return transitions_of(moves_from(task_, state));
  };
  const auto rank = [&](const State& state, std::size_t depth) {
    const std::size_t estimate = layer_of(abstraction_, layers, state);
    return estimate == layers.size() ? std::nullopt : std::optional(std::pair(depth + estimate, estimate));
  };
  Search search(task_.start, {.expansions = kMostGuidedStates});
  const auto found = search.best_first(
      successors, [&](const State& state) { return system_.contains(target, state); }, rank, true);
  if (!found) return std::nullopt;
  return remember({search.trace_to(*found), search[*found]});
}

std::optional<Route> InvariantSearch::sampled_route(Node target) {
  if (games_.empty()) play_games();
  std::optional<Route> best;
  for (const Game& game : games_) {
    const std::size_t most = std::min(game.states.size(), best ? best->trace.size() : game.states.size());
    for (std::size_t moves = 0; moves < most; ++moves) {
      if (!system_.contains(target, game.states[moves])) continue;
      best = Route{{game.trace.begin(), game.trace.begin() + static_cast<std::ptrdiff_t>(moves)},
                   game.states[moves]};
      break;
    }
  }
  return best;
}

Route InvariantSearch::remember(Route route) {
  if (games_.empty()) play_games();
  games_.push_back({route.trace, states_along(task_, task_.start, route.trace)});
  return route;
}

void InvariantSearch::play_games() {
  std::mt19937_64 dice;  // Never seeded, so that every run gives the same report.
  std::vector<Game> games;
  for (std::size_t played = 0; played < kMovesOfAllGames; played += games.back().states.size()) {
    Game& game = games.emplace_back(Game{{}, {task_.start}});
    while (game.trace.size() < kMostMovesOfAGame) {
      forest_.effort().spend(kStepsForAnInterpretedState);
      std::vector<Move> moves = moves_from(task_, game.states.back());
      if (moves.empty()) break;
      const std::size_t picked = dice() % moves.size();
      game.trace.push_back(choice_among(moves, picked));
      game.states.push_back(std::move(moves[picked].next));
    }
  }
  games_ = std::move(games);
}

}  // namespace clew::symbolic
