#pragma once

#include "worlds/formats/linear/ground/invariants.hpp"

namespace clew::linear {

/// A program grounded and bounded: a Petri net.
struct Net {
  std::shared_ptr<const CopyLimits> limits;
  /// Its instances are all that can ever be enabled, and perhaps more.
  Grounder grounder;
  Tally start;
  /// No reachable state has more copies. A fact that is not listed is never there.
  std::map<FactId, std::int32_t> most;
  /// True of the reachable states.
  std::vector<Invariant> invariants;
  /// A move that would raise a fact's count above this is left out.
  std::optional<std::uint32_t> bound;
};

/// Bounds come from invariants or, failing that, from a search of all states. Throws Growth, Refusal and
/// OutOfBudget. `program` and `budget` must outlive the result.
[[nodiscard]] Net ground(Program& program, std::optional<std::uint32_t> bound, Budget& budget);

}  // namespace clew::linear
