#pragma once

// From files to a Vault: note.cpp cuts one up, loader.cpp takes its fields, and references.cpp looks across
// them.

#include <map>
#include <string>
#include <string_view>

#include "worlds/formats/halfstreet/vault.hpp"
#include "worlds/source/diagnostic_log.hpp"
#include "worlds/source/node.hpp"

namespace clew::halfstreet {

struct Section {
  std::string text;
  Span heading;
};

/// One markdown file: its front matter, and its body cut into sections, as the game's loader cuts them.
struct Note {
  Node fields;  ///< An object, or broken.
  Span start;   ///< The first line.
  /// What comes before the first section; without sections, the whole body.
  std::string preamble;
  std::map<std::string, Section, std::less<>> sections;
  bool is_flow = false;  ///< The fields are between braces.
};

struct NoteStyle {
  bool has_sections = true;
  bool unwraps_links = true;
  /// Before the first section, a `## ` line that names none is prose.
  bool has_description = false;
  /// Front matter that is a list counts as no fields.
  bool ignores_list = false;
  /// A byte-order mark hides the front matter, as it does from the game. Otherwise it is only warned of.
  bool heeds_mark = false;
};

/// `file` is the number of one of the files of `log`.
[[nodiscard]] Note read_note(std::uint32_t file, NoteStyle style, DiagnosticLog& log);

/// Without what JavaScript counts as white space at either end.
[[nodiscard]] std::string_view without_spaces(std::string_view text);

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
