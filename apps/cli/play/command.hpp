#pragma once

#include "apps/cli/arguments.hpp"
#include "checker/request.hpp"
#include "support/workers.hpp"

namespace clew::cli {

/// `clew play`. Gives the exit code. Throws OutputError.
[[nodiscard]] int run_play(const Arguments& arguments, Request request, Workers& workers);

}  // namespace clew::cli
