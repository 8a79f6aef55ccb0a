#pragma once

// Sets of facts whose total count no move raises. They bound their members without a search, and one that
// starts with a single fact is a set of facts that exclude each other.

#include "worlds/formats/linear/ground/grounder.hpp"

namespace clew::linear {

struct Invariant {
  std::vector<FactId> facts;  ///< Sorted.
  std::int32_t total = 0;     ///< At the start.
  bool is_exact = false;      ///< No move lowers it either.
};

/// `changes` must be those of all the moves that can be made. Some invariants may be missed.
[[nodiscard]] std::vector<Invariant> find_invariants(const Terms& terms, const Tally& start,
                                                     const std::vector<const Tally*>& changes,
                                                     Budget& budget);

}  // namespace clew::linear
