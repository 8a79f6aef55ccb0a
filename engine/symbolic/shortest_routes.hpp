#pragma once

// Shortest traces on decision diagrams.
//
// A layer of a breadth-first search remembers how far each dropped thing was carried, and so is far larger
// than the set of all states. The search therefore runs on a blurred world, in which such a thing is only
// "where it began" or "moved". That world can do all that the real one can, so no real trace is shorter
// than its shortest. The real world is then searched along those blurred traces alone. If none of them is
// real, the values that were confused are told apart, and the search starts again.

#include <memory>
#include <vector>

#include "engine/state_space.hpp"
#include "engine/symbolic/transition_system.hpp"

namespace clew::symbolic {

struct Route {
  Trace trace;
  State end;
  bool is_shortest = true;

  [[nodiscard]] Path path() const { return {trace, is_shortest}; }
};

class ShortestRoutes {
 public:
  /// Of equally near states, which is the end.
  enum class Pick { earliest_actions, least_values };

  /// `system` must be exact, and `reachable` all of its states. It and `index` must outlive this.
  ShortestRoutes(const Task& task, TransitionSystem& system, Node reachable, const RuleIndex& index);

  /// `target` must hold a reachable state. Of equally short traces to the end, it takes the earliest actions.
  [[nodiscard]] Route to(Node target, Pick pick);

 private:
  /// For each number of moves, the states that a shortest trace can be in.
  using Corridor = std::vector<Node>;

  Corridor corridor_to(Node target);
  /// Returns false, and makes the blurred world sharper, if no trace along `corridor` is real.
  bool make_real(Corridor& corridor, Node target);
  void tell_apart(Node reached, Node wanted, bool wanted_next);

  Route walk(const Corridor& corridor);

  TransitionSystem& system_;
  Node reachable_;
  const RuleIndex& index_;
  Encoding blur_;
  std::unique_ptr<TransitionSystem> blurred_;  ///< Null until it is needed, and if `blur_` is exact.
  Node plausible_ = kEmpty;  ///< The blurred states that stand for a reachable one; empty if all will do.
  bool has_floors_;
  std::vector<Node> within_;  ///< The states within each number of moves, in the blurred world.
};

}  // namespace clew::symbolic
