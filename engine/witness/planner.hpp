#pragma once

// Greedy search for one route, led by an Estimator. A step of it is a whole errand: walk somewhere, and take
// a rule that the estimate asks for. Plain moves stand by, so that a search that runs dry has seen every
// state that the circuit does not rule out.

#include <cstddef>
#include <functional>
#include <vector>

#include "engine/witness/estimator.hpp"
#include "engine/witness/walker.hpp"
#include "support/budget.hpp"

namespace clew {

struct Aim {
  /// One of these is on wherever the aim can still be met.
  std::vector<Gate> gates;
  std::function<bool(const State&)> is_met;
  /// States from which this is out of reach are left out.
  Gate kept = 0;
};

/// A win or, for the other requirement, any ending.
[[nodiscard]] Aim aim_for(const Circuit& circuit, Requirement requirement);

struct Plan {
  enum class Kind { found, impossible, unknown };

  Kind kind = Kind::unknown;
  Trace trace;
  std::size_t states = 0;  ///< How many were estimated.
};

/// The same calls in the same order give the same plans. It learns which rules lead nowhere, and a copy knows
/// what it knew.
class Planner {
 public:
  /// Both must outlive this.
  Planner(const Circuit& circuit, Budget& budget)
      : circuit_(circuit), budget_(budget), estimator_(circuit), walker_(circuit) {}

  /// Gives up after about `most_states`. Throws OutOfBudget.
  [[nodiscard]] Plan plan(const State& from, const Aim& aim, std::size_t most_states);

 private:
  const Circuit& circuit_;
  Budget& budget_;
  Estimator estimator_;
  Walker walker_;
};

}  // namespace clew
