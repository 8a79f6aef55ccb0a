#include "engine/symbolic/invariant.hpp"

#include <map>
#include <random>
#include <set>

#include "engine/analysis/steps.hpp"
#include "engine/search.hpp"

namespace clew::symbolic {
namespace {

constexpr std::size_t kMovesOfAllGames = 12'000;
constexpr std::size_t kMostMovesOfAGame = 600;
constexpr std::size_t kMostGuidedStates = 2'000;
constexpr std::uint64_t kStepsForAnInterpretedState = 100;
constexpr std::uint64_t kStepsForAPlainAnswer = 600'000;

using VariableSet = std::set<VariableId>;

VariableSet weights_of(const Task& task) {
  VariableSet weights;
  for (const Action& action : task.actions) {
    if (action.weight_from) weights.insert(*action.weight_from);
  }
  return weights;
}

/// Guesses, which may be wrong.
struct WeightTies {
  std::set<VariableSet> tokens;                ///< Weights between which something moves.
  std::map<VariableId, VariableSet> parts_of;  ///< By the counter that may be their sum.
};

WeightTies ties_of(const Task& task) {
  const VariableSet weights = weights_of(task);
  WeightTies ties;
  VariableSet moves_alone;
  for_each_step_list(task, [&](const std::vector<Step>& steps) {
    if (&steps == &task.after_move) return;
    // What the outcome always adds to which counter.
    std::map<VariableId, std::int32_t> shifts;
    for (const Step& step : steps) {
      if (step.kind == Step::Kind::add && step.when.empty()) shifts[step.variable] += step.amount;
    }
    VariableSet moved;
    for (const auto& [variable, amount] : shifts) {
      if (weights.contains(variable)) moved.insert(variable);
    }
    if (moved.size() > 1) ties.tokens.insert(moved);
    for (const auto& shift : shifts) {
      if (weights.contains(shift.first)) continue;
      const auto part =
          std::ranges::find(moved, shift.second, [&](VariableId weight) { return shifts.at(weight); });
      part == moved.end() ? moves_alone.insert(shift.first) : ties.parts_of[shift.first].insert(*part);
    }
  });
  for (const VariableId variable : moves_alone) ties.parts_of.erase(variable);
  return ties;
}

Encoding hiding(Encoding encoding, const VariableSet& hidden) {
  for (Level level = 1; level <= encoding.top(); ++level) {
    if (hidden.contains(encoding.variable(level))) encoding.hide(level);
  }
  return encoding;
}

Node reachable_in(TransitionSystem& system, TransitionSystem& abstract) {
  return system.translate(abstract, abstract.reachable(abstract.only(system.encoding().flat().start)));
}

/// The states of `set` in which `total` is the sum of `parts`.
Node where_sum(TransitionSystem& system, Node set, VariableId total, const VariableSet& parts) {
  const FlatTask& flat = system.encoding().flat();
  Forest& forest = system.forest();
  const auto having = [&](Node among, VariableId variable, Value value) {
    return flat.possible[variable].size() == 1 ? among : system.where(among, {{variable, {value}}});
  };
  std::vector<Node> by_sum(flat.possible[total].back() + 1, kEmpty);
  by_sum.front() = set;
  for (const VariableId part : parts) {
    std::vector<Node> next(by_sum.size(), kEmpty);
    for (const Value value : flat.possible[part]) {
      for (std::size_t sum = value; sum < next.size(); ++sum)
        next[sum] = forest.unite(next[sum], having(by_sum[sum - value], part, value));
    }
    by_sum = std::move(next);
  }
  Node fitting = kEmpty;
  for (const Value value : flat.possible[total])
    fitting = forest.unite(fitting, having(by_sum[value], total, value));
  return fitting;
}

/// The states that fit `abstraction`; in which each token is where it could be if it were the only one; and
/// in which a counter that moves with some weights is their sum.
Node invariant_of(const Task& task, TransitionSystem& system, TransitionSystem& abstraction) {
  const FlatTask& flat = system.encoding().flat();
  Forest& forest = system.forest();
  const WeightTies ties = ties_of(task);
  Node invariant = reachable_in(system, abstraction);
  for (const VariableSet& token : ties.tokens) {
    VariableSet hidden;
    for (const VariableId variable : flat.possible.ids()) {
      // What every draw asks about says when a token may move, and so keeps the setup from being done twice.
      const auto ignores_it = [&](const Action& one) {
        return one.weight_from && !mentions(one.offered, variable);
      };
      if (!token.contains(variable) && variable != flat.room && std::ranges::any_of(task.actions, ignores_it))
        hidden.insert(variable);
    }
    TransitionSystem alone(hiding(system.encoding(), hidden), {}, forest.effort());
    invariant = forest.intersect(invariant, reachable_in(system, alone));
  }
  for (const auto& [total, parts] : ties.parts_of) {
    const Node smaller = where_sum(system, invariant, total, parts);
    if (system.contains(smaller, flat.start) && system.spread(smaller) == smaller) invariant = smaller;
  }
  if (!system.contains(invariant, flat.start) || system.spread(invariant) != invariant)
    throw std::logic_error("an invariant is not inductive");
  return invariant;
}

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

std::vector<VariableId> invariant_order(const Task& task, const FlatTask& flat) {
  const VariableSet weights = weights_of(task);
  std::vector<VariableId> order;
  for (const VariableId variable : flat.possible.ids()) {
    if (flat.possible[variable].size() > 1) order.push_back(variable);
  }
  // Readers list first what decides most, and a backward search wants that on top.
  std::ranges::sort(order, {}, [&](VariableId variable) {
    const auto position = static_cast<std::int64_t>(index_of(variable));
    return weights.contains(variable) ? std::pair(0, position)
                                      : std::pair(variable == flat.room ? 2 : 1, -position);
  });
  return order;
}

InvariantSearch::InvariantSearch(const Task& task, TransitionSystem& system)
    : task_(task),
      system_(system),
      abstraction_(hiding(system.encoding(), weights_of(task)), {}, forest_.effort()),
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
  return set != kEmpty && (sampled_route(set) || guided_route(set) || leads_back_to_start(set));
}

bool InvariantSearch::leads_back_to_start(Node set) {
  const Layers layers = layers_by_room(set, true);
  if (!system_.contains(layers.back(), task_.start)) return false;
  remember(descend(layers));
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
    if (leads_back_to_start(forest_.intersect(target, *room))) break;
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
