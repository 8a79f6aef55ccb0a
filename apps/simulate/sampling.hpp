#pragma once

#include "apps/simulate/tally.hpp"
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

}  // namespace clew::simulation
