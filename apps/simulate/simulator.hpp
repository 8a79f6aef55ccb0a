#pragma once

// World in, simulation out. Each variant is read (parameters), checked so that a run knows when it is stuck
// (traps), played on all threads (sampling, tally), and solved exactly if that is asked. figures turns what
// was counted into the report.

#include <string_view>

#include "apps/simulate/plan.hpp"
#include "apps/simulate/sampling.hpp"
#include "checker/request.hpp"

namespace clew::simulation {

/// The phases that progress tells of. While playing, its `states` are runs.
inline constexpr std::string_view kChecking = "check";
inline constexpr std::string_view kLogging = "trace";
inline constexpr std::string_view kPlaying = "simulate";
inline constexpr std::string_view kSolving = "exact";

/// Outside its timings, a simulation that no limit cut short is the same for any thread count.
[[nodiscard]] Simulation simulate(const Request& request, const Plan& plan, Workers& workers,
                                  RunLog* log = nullptr);

/// 0: it ran, whatever it found. 2: the input was refused. 3: something that was asked for is missing.
[[nodiscard]] int exit_code_of(const Simulation& simulation);

}  // namespace clew::simulation
