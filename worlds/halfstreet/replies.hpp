#pragma once

#include <string>
#include <string_view>

#include "worlds/halfstreet/vault.hpp"

namespace clew::halfstreet {

/// clew's own words for each reply that messages.md may replace.
void add_stock_replies(Vault& vault);

/// The name in messages.md for one in light.md: "already-lit" for "alreadyLit".
[[nodiscard]] std::string reply_name(std::string_view section);

}  // namespace clew::halfstreet
