#pragma once

#include <vector>

#include "checker/portfolio/engine_run.hpp"
#include "checker/report.hpp"

namespace clew {

/// Notes the time, the threads and the memory so far.
void stop_clock(Profile& profile, const Budget& clock, const Workers& workers);

/// Adds the detail to the profile of `run`, and frees its states.
void add_detail(EngineRun& run);

/// Checks the world again at 1, 2, ... `most_threads` threads: every count up to 4, then doubling.
/// The runs share what is left of the time limit. If some are left out, `first` says what stopped them.
[[nodiscard]] std::vector<Profile::Scaling> measure_scaling(Request request, unsigned most_threads,
                                                            Report& first);

}  // namespace clew
