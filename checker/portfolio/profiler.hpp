#pragma once

#include <vector>

#include "checker/portfolio/engine_run.hpp"
#include "checker/report.hpp"

namespace clew {

/// Adds the detail to the profile of `answer`, and releases its solution.
void add_detail(const Brief& brief, Inspection& answer);

/// Checks the world again at 1, 2, ... `most_threads` threads: every count up to 4, then doubling.
/// The runs share what is left of the time limit. If some are left out, `first` says what stopped them.
[[nodiscard]] std::vector<Profile::Scaling> measure_scaling(Request request, unsigned most_threads,
                                                            Report& first);

}  // namespace clew
