#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "worlds/formats/halfstreet/vault.hpp"

namespace clew::halfstreet {

/// clew's own words for each reply that messages.md may replace.
void add_stock_replies(Vault& vault);

/// The sections that messages.md may have, and those that light.md may.
[[nodiscard]] std::vector<std::string_view> message_sections();
[[nodiscard]] std::vector<std::string_view> light_sections();

/// The name in messages.md for one in light.md: "already-lit" for "alreadyLit".
[[nodiscard]] std::string reply_name(std::string_view section);

}  // namespace clew::halfstreet
