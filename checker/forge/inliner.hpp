#pragma once

// Makes NAME.src.html into one page, by putting each included file in place of its directive.
// docs/inliner.md gives the rules.

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostic.hpp"

namespace clew::forge {

struct Inlined {
  std::string page;
  std::vector<std::string> includes;  ///< Their paths, each once, in the order of the page.
};

/// Gives nothing if there is any error. The page depends on the files' contents, and not on where they are.
[[nodiscard]] std::optional<Inlined> inline_source(const std::string& path, Diagnostics& diagnostics);

}  // namespace clew::forge
