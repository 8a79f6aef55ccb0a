#pragma once

// From tallies and odds to the figures of a report, in these three steps.

#include "apps/simulate/tally.hpp"
#include "engine/random/odds.hpp"

namespace clew::simulation {

/// The findings of `variant` are already named.
void add_sampled_figures(Variant& variant, const Subject& subject, const Tally& tally);
void add_exact_figures(Variant& variant, const Subject& subject, const Odds& odds);
/// Each variant comes with the tally that its figures are from.
void add_differences(Variant& variant, const Tally& tally, const Variant& first, const Tally& first_tally,
                     bool is_paired);

}  // namespace clew::simulation
