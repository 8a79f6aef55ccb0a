#pragma once

#include <string>
#include <string_view>

#include "support/budget.hpp"

namespace clew {

/// Lays out `dot_source` with the `dot` on the PATH, as `format`, such as "svg".
/// Throws OutputError, saying what to install if Graphviz is missing; or OutOfBudget, once `dot` has
/// been ended. Its memory counts as that of this process.
[[nodiscard]] std::string render_with_graphviz(std::string_view dot_source, const std::string& format,
                                               Budget& budget);

}  // namespace clew
