#pragma once

// From files to a Vault: note.cpp cuts one up, loader.cpp takes its fields, and references.cpp looks across
// them.

#include "worlds/formats/halfstreet/vault.hpp"
#include "worlds/source/diagnostic_log.hpp"

namespace clew::halfstreet {

/// `places` gives each file of `log` its path within the vault, such as "rooms/hall.md".
/// The result means nothing if there were errors.
[[nodiscard]] Vault load_vault(std::span<const std::string> places, DiagnosticLog& log);

/// The flags that the game's loader lets a lock name.
[[nodiscard]] std::set<std::string> lock_flags(const Vault& vault);

/// Refuses the names that the game's loader refuses, and warns of those that it lets through unchecked.
void check_references(const Vault& vault, DiagnosticLog& log);

/// Makes explicit what the game does by default: the drink action of a vault that has none, and a bare room
/// for each missing one that a rule leads to. For a vault without errors.
void fill_gaps(Vault& vault);

}  // namespace clew::halfstreet
