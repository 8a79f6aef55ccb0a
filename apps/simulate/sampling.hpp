#pragma once

#include "apps/simulate/tally.hpp"
#include "engine/random/odds.hpp"
#include "support/budget.hpp"
#include "support/workers.hpp"

namespace clew::simulation {

/// Plays each subject `runs` times, and gives a tally for each. All but the first are compared with that. If
/// the budget runs out, it gives just what asking for fewer would have.
[[nodiscard]] std::vector<Tally> take_sample(const std::vector<Subject>& subjects, std::uint64_t runs,
                                             Workers& workers, Budget& budget);

/// Every move of the first few runs, as JSON Lines.
struct RunLog {
  std::string lines;
  std::uint64_t runs = 0;  ///< Of each subject.
  bool is_full = false;
};

inline constexpr std::uint64_t kMostLogBytes = std::uint64_t{256} << 20;

/// It has fewer than `runs`, but each whole, if the budget runs out or it would pass kMostLogBytes.
/// `values` names the subjects of a sweep, and is otherwise empty.
[[nodiscard]] RunLog log_runs(const std::vector<Subject>& subjects, const std::vector<std::string>& values,
                              std::uint64_t runs, Budget& budget);

// From tallies and odds to the figures of a report, in these three steps.

/// The findings of `variant` are already named.
void add_sampled_figures(Variant& variant, const Subject& subject, const Tally& tally);
void add_exact_figures(Variant& variant, const Subject& subject, const Odds& odds);
/// Each variant comes with the tally that its figures are from.
void add_differences(Variant& variant, const Tally& tally, const Variant& first, const Tally& first_tally,
                     bool is_paired);

}  // namespace clew::simulation
