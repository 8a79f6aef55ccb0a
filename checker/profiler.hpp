#pragma once

#include <vector>

#include "checker/checker.hpp"
#include "engine/solution.hpp"
#include "reports/report.hpp"

namespace clew {

/// The census in the author's words: actions by use, and variables by their share of the blow-up.
[[nodiscard]] Profile::Detail name_census(const Model& model, const Census& census, Extent seen);

/// Checks the world again at 1, 2, ... `most_threads` threads: every count up to 4, then doubling.
[[nodiscard]] std::vector<Profile::Scaling> measure_scaling(Request request, unsigned most_threads);

}  // namespace clew
