#pragma once

#include "apps/cli/arguments.hpp"
#include "support/network.hpp"

namespace clew::cli {

/// Of several worlds' exit codes, a refusal outranks a fault, and a fault outranks no answer.
[[nodiscard]] int worse(int a, int b);

/// Runs a command, and gives its exit code. `network` is null, or this is its rank 0. Throws OutputError.
[[nodiscard]] int run(const Arguments& arguments, Network* network);

}  // namespace clew::cli
