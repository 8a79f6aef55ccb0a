#pragma once

// What a match needs and uses up. Here Celf and Ceptre differ most.

#include "worlds/formats/linear/ground/prover.hpp"

namespace clew::linear {

struct Usage {
  Tally needs;
  std::vector<std::pair<FactId, std::int32_t>> change;  ///< Not yet added up.
};

/// Calls `use` for each way in which copies of the facts can meet `uses`, the one with the fewest first.
///
/// In Celf there is one: each use has its own copy of a fact, unless that is persistent. In Ceptre a plain
/// premise needs a copy that its rule or clause has not used yet, and a `!` premise takes any. All the linear
/// copies that were used are used up, and `$A` makes a linear `A`, whatever met it.
void for_each_usage(Dialect dialect, std::vector<Prover::Use> uses,
                    const std::function<void(const Usage&)>& use);

}  // namespace clew::linear
