#pragma once

#include "apps/simulate/tally.hpp"
#include "support/budget.hpp"
#include "support/workers.hpp"

namespace clew::simulation {

/// Plays each subject `runs` times, and gives a tally for each. All but the first are compared with that. If
/// the budget runs out, it gives just what asking for fewer would have.
[[nodiscard]] std::vector<Tally> take_sample(const std::vector<Subject>& subjects, std::uint64_t runs,
                                             Workers& workers, Budget& budget);

}  // namespace clew::simulation
