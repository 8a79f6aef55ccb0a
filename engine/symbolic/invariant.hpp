#pragma once

// Tokens that are drawn from a bag defeat a forward search: the states reached so far remember which have
// gone, in which order, and what each did. Yet nearly every bag can turn up with nearly every state of the
// rest. So an *inductive invariant* takes the place of the reachable set: a simple set that holds the start,
// and that no move leaves. Searching backward inside it is exact for every real state, and the sets stay
// small.
//
// A *weight* is a counter that weighs an action, such as the copies of one token in the bag.

#include <vector>

#include "engine/symbolic/routes.hpp"

namespace clew::symbolic {

/// From the lowest level up: the weights, then the rest, and the room on top.
[[nodiscard]] std::vector<VariableId> invariant_order(const Task& task, const FlatTask& flat);

/// Tells which sets within an invariant hold a real state, and finds traces into them. A set does if a random
/// game has passed through it; and otherwise just if a search back from it comes to the start.
class InvariantSearch {
 public:
  /// `system` must be exact, and in invariant_order(). It and `task` must outlive this.
  InvariantSearch(const Task& task, TransitionSystem& system);

  [[nodiscard]] Node invariant() const { return invariant_; }
  /// The states of the invariant that lead to `set` in any number of moves.
  [[nodiscard]] Node reaching(Node set);
  [[nodiscard]] bool is_reached(Node set);
  /// The same, but it gives up after a little work.
  [[nodiscard]] std::optional<bool> is_plainly_reached(Node set);

  /// For these two, `target` must be reached. This one throws Effort::OverCeiling if a ceiling is in force.
  [[nodiscard]] Route shortest_route(Node target);
  [[nodiscard]] Route any_route(Node target);

 private:
  /// Each holds the one before it, and its other states have a move into that.
  using Layers = std::vector<Node>;
  struct Game {
    Trace trace;
    std::vector<State> states;  ///< The start, and that after each move.
  };

  /// With `until_start`, the last layer may be the first to hold the start.
  Layers layers_by_room(Node target, bool until_start);
  /// If a search back from `set` comes to the start, the route is remembered.
  bool leads_back_to_start(Node set);
  Route descend(const Layers& layers);
  std::optional<Route> guided_route(Node target);
  std::optional<Route> sampled_route(Node target);
  void play_games();
  /// So that sampled_route() finds it again.
  Route remember(Route route);

  const Task& task_;
  TransitionSystem& system_;
  Forest& forest_ = system_.forest();
  TransitionSystem abstraction_;  ///< With all weights hidden: any token may come at any time.
  Node invariant_;
  std::vector<Node> rooms_;  ///< The invariant in parts, the last room first.
  std::vector<Game> games_;
  std::vector<Node> near_start_;  ///< In the abstraction: the states within each number of moves.
};

}  // namespace clew::symbolic
