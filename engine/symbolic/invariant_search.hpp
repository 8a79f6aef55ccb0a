#pragma once

// Tells which sets within an invariant (invariant.hpp) hold a real state, and finds traces into them. A set
// does if a random game has passed through it; and otherwise just if a search back from it comes to the
// start.

#include <vector>

#include "engine/symbolic/shortest_routes.hpp"
#include "engine/symbolic/transition_system.hpp"

namespace clew::symbolic {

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
  Route descend(const Layers& layers);
  std::optional<Route> guided_route(Node target);
  std::optional<Route> sampled_route(Node target);
  void play_games();
  /// So that sampled_route() finds it again.
  Route remember(Route route);

  const Task& task_;
  TransitionSystem& system_;
  Forest& forest_;
  TransitionSystem abstraction_;
  Node invariant_;
  std::vector<Node> rooms_;  ///< The invariant in parts, the last room first.
  std::vector<Game> games_;
  std::vector<Node> near_start_;  ///< In the abstraction: the states within each number of moves.
};

}  // namespace clew::symbolic
