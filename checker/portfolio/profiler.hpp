#pragma once

#include <vector>

#include "checker/portfolio/engine_run.hpp"

namespace clew {

/// Notes the time, the threads and the memory so far.
void stop_clock(Profile& profile, const Budget& clock, const Workers& workers);

/// Adds the detail to the profile of `run`, and frees its states.
void add_detail(EngineRun& run);

/// Checks the world again at 1, 2, ... `most_threads` threads: every count up to 4, then doubling.
/// The runs share what is left of the time limit. If some are left out, `first` says what stopped them.
[[nodiscard]] std::vector<Profile::Scaling> measure_scaling(Request request, unsigned most_threads,
                                                            Report& first);

// advice.cpp

inline constexpr int kMostVerbsSearched = 3;

/// What makes a world large, and what to change, each with a line of the file.
///
/// For a verb that the win does not need, it searches the world again without that verb, under `limits`,
/// and so measures what the verb costs. `complete` says whether `seen` is the whole world.
[[nodiscard]] std::vector<Remark> advise(const World& world, const Census& census, Extent seen, bool complete,
                                         const Limits& limits, Workers& workers);

}  // namespace clew
