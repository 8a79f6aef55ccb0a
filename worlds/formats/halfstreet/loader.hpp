#pragma once

#include <string>
#include <vector>

#include "worlds/source/complaints.hpp"
#include "worlds/formats/halfstreet/vault.hpp"

namespace clew::halfstreet {

/// `places` gives each file of `complaints` its path within the vault, such as "rooms/hall.md".
/// The result means nothing if there were errors.
[[nodiscard]] Vault load_vault(const std::vector<std::string>& places, Complaints& complaints);

}  // namespace clew::halfstreet
