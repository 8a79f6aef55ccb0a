#pragma once

// One greedy search for a route, led by an Estimator. A step of it is a whole errand: walk somewhere, and
// take a rule that the estimate asks for. Plain moves stand by, so that a search that runs dry has seen every
// state that the circuit does not rule out.

#include <cstddef>
#include <functional>
#include <vector>

#include "engine/heuristic/additive_heuristic.hpp"
#include "engine/analysis/relaxed_graph.hpp"
#include "engine/heuristic/walker.hpp"
#include "support/budget.hpp"

namespace clew {

struct Aim {
  /// Wherever the aim can still be met, one of these is on; or with `needs_all`, each.
  std::vector<Gate> gates;
  std::function<bool(const State&)> is_met;
  bool needs_all = false;
  /// States from which any of these is out of reach are left out.
  std::vector<Gate> kept = {};
};

struct Plan {
  enum class Kind { found, impossible, unknown };

  Kind kind = Kind::unknown;
  Trace trace;
  std::size_t states = 0;  ///< How many were estimated.
};

/// What a thread needs to search. The estimator keeps what searches learn.
struct SearchKit {
  explicit SearchKit(const Circuit& wired)
      : circuit(wired), estimator(wired), horizon(wired), walker(wired) {}

  const Circuit& circuit;
  Estimator estimator;
  Horizon horizon;
  Walker walker;
};

/// Only a bold search can show that there is no route. Throws OutOfBudget.
[[nodiscard]] Plan search_by_errands(SearchKit& kit, const State& from, const Aim& aim, Nerve nerve,
                                     std::size_t most_states, Budget& budget);

}  // namespace clew
