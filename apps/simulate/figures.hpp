#pragma once

// From tallies and odds to the figures of a report.

#include <cstdint>
#include <vector>

#include "apps/simulate/sampling.hpp"
#include "engine/random/odds.hpp"

namespace clew::simulation {

/// Fills in the figures of `variant`, whose findings are already named. `odds` may be null.
void add_figures(Variant& variant, const Subject& subject, const Tally& tally, const Odds* odds);

/// Each variant comes with its figures and the tally that they are from.
[[nodiscard]] std::vector<Difference> differences_of(const Variant& variant, const Tally& tally,
                                                     const Variant& first, const Tally& first_tally,
                                                     bool is_paired);

}  // namespace clew::simulation
