#pragma once

// Where a Markov chain ends, and how soon.
//
// A state is transient if it has moves and can come to one that has none. The chain stops at the first state
// that is not. With Q the moves between transient states and e the start, the expected visits solve
// v = e + vQ, and the expected lengths t = 1 + Qt.
//
// The errors are bounded afterwards, so they hold however the solving went. If r = e + vQ - v, the true
// visits are v + rN, where N = (I - Q)^-1 has no negative entry and its rows add up to t. So the chance of
// stopping in any given way is off by at most sum |r|, and the visits by sum |r| t in all. If no entry of 1 +
// Qt - t exceeds d < 1 in size, the true lengths lie between t / (1 + d) and t / (1 - d).

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/budget.hpp"
#include "support/workers.hpp"

namespace clew {

/// It starts at state 0, from which every state can be reached. A row may name a target twice.
struct MarkovChain {
  std::vector<std::uint64_t> row_starts{0};  ///< By state, and one more.
  std::vector<std::uint32_t> targets;
  std::vector<double> chances;  ///< The true ones are positive, and those of a row add up to 1.
  double chance_error = 0;      ///< How far each may be from the true one, as a share of itself.

  [[nodiscard]] std::size_t states() const { return row_starts.size() - 1; }
};

struct Absorption {
  std::vector<bool> is_transient;
  /// By state. For one that is not transient, this is the chance of stopping there.
  std::vector<double> visits;
  double length = 0;  ///< The expected number of moves.

  // These include all rounding. The last two are infinite if the chain is too slow to end for a double.
  /// Bounds the error in the sum of visits times true chance, over any moves that stop the chain.
  double absorption_error = 0;
  /// Bounds the sum of the errors in the visits to transient states.
  double visits_error = 0;
  double length_error = 0;
};

/// The same bits for any thread count. Throws OutOfBudget.
[[nodiscard]] Absorption absorption_of(const MarkovChain& chain, Workers& workers, Budget& budget);

}  // namespace clew
