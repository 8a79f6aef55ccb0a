#pragma once

// What random walks come to, worked out from the graph. They have no limit on moves here.

#include <cstdint>
#include <vector>

#include "engine/random/walk.hpp"
#include "support/budget.hpp"
#include "support/workers.hpp"

namespace clew {

/// The truth is within `error` of `value`, rounding included.
struct Bounded {
  double value = 0;
  double error = 0;
};

struct Odds {
  std::uint64_t states = 0;
  std::uint64_t edges = 0;
  std::vector<Bounded> endings;  ///< In the task's order.
  /// A walk is stuck where walk.hpp says so. One that can no longer come to any end is `endless`, and is
  /// counted up to the move that made it so.
  Bounded stuck;
  Bounded endless;
  std::vector<Bounded> findings;  ///< Up to the last that the rules name.
  Bounded moves;
  Bounded rounds;
  /// Expected values without a bound: by room, and of each variable at the end.
  std::vector<double> moves_in;
  std::vector<double> rounds_in;
  IdVector<VariableId, double> last;
};

/// The same bits for any thread count. Throws OutOfBudget; past `max_states`, with Stop::capacity.
[[nodiscard]] Odds exact_odds(const WalkRules& rules, std::uint64_t max_states, Workers& workers,
                              Budget& budget);

}  // namespace clew
