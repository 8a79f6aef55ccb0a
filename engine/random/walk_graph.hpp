#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/random/compiled_walks.hpp"
#include "graph/markov.hpp"
#include "support/budget.hpp"
#include "support/workers.hpp"

namespace clew {

/// Every state that a walk can come to, numbered breadth-first, and the chance of each move.
struct WalkGraph {
  struct Blame {
    std::uint32_t finding;
    std::uint64_t move;  ///< Its position in the chain.
  };

  MarkovChain chain;
  std::vector<Word> keys;            ///< By state, end to end.
  std::vector<double> round_chance;  ///< By state: that its move starts a round.
  std::vector<Blame> blames;         ///< The moves whose action is in a finding, in order.
  std::uint64_t edges = 0;           ///< As the checker counts them.
};

/// The same for any thread count. Throws OutOfBudget; past `max_states`, with Stop::capacity.
[[nodiscard]] WalkGraph walk_graph(const CompiledWalks& walks, std::uint64_t max_states, Workers& workers,
                                   Budget& budget);

}  // namespace clew
