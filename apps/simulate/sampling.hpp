#pragma once

#include <cstdint>
#include <vector>

#include "apps/simulate/tally.hpp"
#include "support/budget.hpp"
#include "support/workers.hpp"

namespace clew::simulation {

/// One variant of a world, ready to be played.
struct Subject {
  const World& world;
  WalkRules rules;
  Outline outline;
  std::size_t findings = 0;
  std::uint64_t seed = 0;
};

struct Sample {
  std::uint64_t runs = 0;
  std::vector<Tally> tallies;  ///< One for each subject. All but the first are compared with that.
};

/// Plays each subject `runs` times. If the budget runs out, it gives just what asking for fewer would have.
[[nodiscard]] Sample take_sample(const std::vector<Subject>& subjects, std::uint64_t runs, Workers& workers,
                                 Budget& budget);

}  // namespace clew::simulation
