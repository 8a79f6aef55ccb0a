#pragma once

// Shortest traces on decision diagrams, by abstraction refinement.
//
// A layer of a breadth-first search remembers how far each dropped thing was carried, and so is far larger
// than the set of all states. The search therefore runs on an abstract world, in which such a thing is only
// "where it began" or "moved". That world can do all that the real one can, so no real trace is shorter
// than its shortest. The real world is then searched along those abstract traces alone. If none of them is
// real, the values that were confused are told apart, and the search starts again.

#include <optional>
#include <stdexcept>
#include <vector>

#include "engine/state_space.hpp"
#include "engine/symbolic/transition_system.hpp"

namespace clew::symbolic {

struct Route {
  Trace trace;
  State end;
  bool is_shortest = true;

  /// Takes `move`, one of all the `moves` from the end. If it is past those, an engine is wrong.
  void take(const std::vector<Move>& moves, std::vector<Move>::const_iterator move) {
    if (move == moves.end()) throw std::logic_error("a trace breaks off");
    trace.push_back(choice_among(moves, static_cast<std::size_t>(move - moves.begin())));
    end = move->next;
  }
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
  /// Returns false, and makes the abstract world sharper, if no trace along `corridor` is real.
  bool make_real(Corridor& corridor, Node target);
  void refine(Node reached, Node wanted, bool wanted_next);

  TransitionSystem& system_;
  Node reachable_;
  const RuleIndex& index_;
  Encoding abstraction_;
  std::optional<TransitionSystem> abstract_;  ///< Empty until it is needed, and if `abstraction_` is exact.
  Node plausible_ = kEmpty;  ///< The abstract states that stand for a reachable one; empty if all will do.
  bool has_floors_;
  std::vector<Node> within_;  ///< The states within each number of moves, in the abstract world.
};

/// Some trace from the start into `target`, which must lie in `reachable` and not be empty. It is for worlds
/// whose shortest traces cost too much: it retraces saturation, so it costs about what finding `target` did.
/// It takes as few moves of the top level as it can, between those as few of the next level, and so on down.
[[nodiscard]] Route any_route(TransitionSystem& system, const RuleIndex& index, Node target, Node reachable);

}  // namespace clew::symbolic
