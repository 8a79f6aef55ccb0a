#pragma once

// Looks for fatal moves in a task that is too large to search whole. Each that it gives is certain: a route
// wins from the state before it, and the delete relaxation rules out any from the state after. For
// win-or-loss, a play that never ends is found there too.

#include "engine/heuristic/planner.hpp"
#include "support/workers.hpp"

namespace clew {

struct Trap {
  Trace trace;  ///< From the start; the last move is the fatal one.
  State from;
  State to;
  State doomed;  ///< `to`, settled.
  std::optional<Choice> safe_move;
};

/// Traps with one cause.
struct Mistake {
  Condition cause;          ///< It holds in each trap's `doomed`.
  std::vector<Trap> traps;  ///< The soonest first, and one for each action and room.
};

struct FoundTraps {
  std::vector<Mistake> mistakes;  ///< The soonest first.
  /// Whether no state is stuck in fewer moves than the first trap takes.
  bool first_is_soonest = false;
  std::size_t states = 0;  ///< How many were evaluated.
};

/// `win` is a route from the task's start. `found` holds what is certain so far, even if OutOfBudget is
/// thrown.
void find_traps(const Planner& planner, Requirement requirement, const Trace& win, Workers& workers,
                Budget& budget, FoundTraps& found);

}  // namespace clew
