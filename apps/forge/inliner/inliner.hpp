#pragma once

// Makes NAME.src.html into one page, by putting each file that it names in place of its directive.
// docs/inliner.md gives the rules.

#include <optional>
#include <string>
#include <vector>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"

namespace clew::forge {

struct Inlined {
  std::string page;
  std::vector<std::string> includes;  ///< Their paths, each once, in the order of the page.
};

/// Gives nothing if there is any error; `is_strict` makes a large asset one. The page depends on the files'
/// contents, and not on where they are. Throws OutOfBudget.
[[nodiscard]] std::optional<Inlined> inline_source(const std::string& path, bool is_strict,
                                                   Diagnostics& diagnostics, Budget& budget);

}  // namespace clew::forge
