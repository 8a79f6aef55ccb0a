#pragma once

// From a Program to a bounded Petri net. The Prover matches one rule against facts, and the Grounder collects
// the instances that come of that. Invariants, or else a StateSearch, show that the counts have an end.

#include "worlds/formats/linear/ground/grounder.hpp"
#include "worlds/reading.hpp"

namespace clew::linear {

/// A set of facts whose total count no move raises. It bounds its members without a search, and one that
/// starts with a single fact is a set of facts that exclude each other.
struct PlaceInvariant {
  std::vector<FactId> facts;  ///< Sorted.
  std::int32_t total = 0;     ///< At the start.
  bool is_exact = false;      ///< No move lowers it either.
};

/// `changes` must be those of all the moves that can be made. Some invariants may be missed.
[[nodiscard]] std::vector<PlaceInvariant> find_invariants(const Terms& terms, const Multiset& start,
                                                          const std::vector<const Multiset*>& changes,
                                                          Budget& budget);

struct Net {
  /// Its instances are all that can ever be enabled, and perhaps more.
  Grounder grounder;
  Multiset start;
  /// No reachable state has more copies. A fact that is not listed is never there.
  std::map<FactId, std::int32_t> most;
  /// True of the reachable states.
  std::vector<PlaceInvariant> invariants;
};

/// Bounds come from invariants or, failing that, from a search of all states. Throws Growth, Refusal and
/// OutOfBudget. `program` and `budget` must outlive the result.
[[nodiscard]] Net ground(Program& program, std::optional<std::uint32_t> bound, Budget& budget);

/// The nearest answer that Celf could give to the query of `program`: a state in which no rule is enabled, or
/// which is as many steps away as the query allows, and in which its right side uses up every linear fact.
/// Throws Growth, Refusal and OutOfBudget.
[[nodiscard]] QueryAnswer answer_of(Program& program, std::optional<std::uint32_t> bound, Budget& budget);

}  // namespace clew::linear
