#pragma once

// Follows JavaScript's grammar through a script, to learn its scopes and whether a browser could read it. It
// builds no tree. It passes some scripts that a browser refuses, such as one with a bad regular expression or
// with a `break` outside a loop. Debian's small JavaScript libraries stop at ES5, which has no modules.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "checker/forge/scopes.hpp"
#include "support/budget.hpp"

namespace clew::forge {

struct SyntaxError {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string message;
  std::string hint;
};

/// Adds the script that is at `offset` in its page to `scopes`, which will refer to `text`. Throws
/// OutOfBudget.
[[nodiscard]] std::optional<SyntaxError> parse_script(std::string_view text, std::size_t offset,
                                                      bool is_module, Scopes& scopes, Budget& budget);

}  // namespace clew::forge
