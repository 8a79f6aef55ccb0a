#pragma once

#include "checker/cli/arguments.hpp"

namespace clew::cli {

/// Runs a command, and gives its exit code. Throws OutputError.
[[nodiscard]] int run(const Arguments& arguments);

}  // namespace clew::cli
