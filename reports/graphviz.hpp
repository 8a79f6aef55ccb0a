#pragma once

#include <string>
#include <string_view>

namespace clew {

/// Lays out `dot_source` with the `dot` on the PATH, as `format`, such as "svg".
/// Throws OutputError, saying what to install if Graphviz is missing.
[[nodiscard]] std::string render_with_graphviz(std::string_view dot_source, const std::string& format);

}  // namespace clew
