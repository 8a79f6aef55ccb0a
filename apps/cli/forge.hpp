#pragma once

#include "apps/cli/arguments.hpp"
#include "checker/request.hpp"
#include "support/workers.hpp"

namespace clew::cli {

/// Runs `clew forge`, and gives its exit code. `request` is for each world in turn. Throws OutputError.
[[nodiscard]] int run_forge(const Arguments& arguments, const Request& request, Workers& workers);

}  // namespace clew::cli
