#pragma once

#include <string>
#include <string_view>

#include "support/budget.hpp"

namespace clew {

/// A later run replaces only a picture that it can tell for clew's. So a PNG gets a text chunk after its
/// header, and a PDF a comment near its end.
inline constexpr std::string_view kPngSignature{"\0\0\0\x0dtEXtSoftware\0clew\x84\x1a\xb6\x5f", 25};
inline constexpr std::size_t kEndOfPngHeader = 33;
inline constexpr std::string_view kPdfSignature = "%Drawn by clew\n";

/// Lays out `dot_source` with the `dot` on the PATH, as `format`, such as "svg".
/// Throws OutputError, saying what to install if Graphviz is missing; or OutOfBudget, once `dot` has
/// been ended. Its memory counts as that of this process.
[[nodiscard]] std::string render_with_graphviz(std::string_view dot_source, const std::string& format,
                                               Budget& budget);

}  // namespace clew
