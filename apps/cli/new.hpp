#pragma once

#include "apps/cli/arguments.hpp"

namespace clew::cli {

/// Runs `clew new`, and gives its exit code. Throws OutputError.
[[nodiscard]] int run_new(const Arguments& arguments);

}  // namespace clew::cli
