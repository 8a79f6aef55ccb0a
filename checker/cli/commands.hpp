#pragma once

#include "checker/cli/arguments.hpp"

namespace clew::cli {

/// Of several worlds' exit codes, a refusal outranks a fault, and a fault outranks no answer.
[[nodiscard]] int worse(int a, int b);

/// Runs a command, and gives its exit code. Throws OutputError.
[[nodiscard]] int run(const Arguments& arguments);

}  // namespace clew::cli
