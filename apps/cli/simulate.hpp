#pragma once

#include "apps/cli/arguments.hpp"
#include "checker/request.hpp"
#include "support/workers.hpp"

namespace clew::cli {

/// Runs `clew simulate`, and gives its exit code.
[[nodiscard]] int run_simulation(const Arguments& arguments, Request request, Workers& workers);

}  // namespace clew::cli
