#pragma once

#include "worlds/formats/halfstreet/vault.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew::halfstreet {

/// The flags that the game's loader lets a lock name.
[[nodiscard]] std::set<std::string> lock_flags(const Vault& vault);

/// Refuses the names that the game's loader refuses, and warns of those that it lets through unchecked.
void check_references(const Vault& vault, DiagnosticLog& log);

/// Makes explicit what the game does by default: the drink action of a vault that has none, and a bare room
/// for each missing one that a rule leads to. For a vault without errors.
void fill_gaps(Vault& vault);

}  // namespace clew::halfstreet
