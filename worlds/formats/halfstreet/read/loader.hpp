#pragma once

#include <string>
#include <vector>

#include "worlds/formats/halfstreet/vault.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew::halfstreet {

/// `places` gives each file of `log` its path within the vault, such as "rooms/hall.md".
/// The result means nothing if there were errors.
[[nodiscard]] Vault load_vault(std::span<const std::string> places, DiagnosticLog& log);

}  // namespace clew::halfstreet
