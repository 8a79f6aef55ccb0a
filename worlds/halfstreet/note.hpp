#pragma once

// One markdown file of a vault: its front matter, and its body cut into sections.

#include <map>
#include <string>

#include "worlds/complaints.hpp"
#include "worlds/node.hpp"

namespace clew::halfstreet {

struct Section {
  std::string text;
  Span heading;
};

struct Note {
  Node fields;  ///< An object, or broken.
  Span start;   ///< The first line.
  /// What comes before the first section; without sections, the whole body.
  std::string preamble;
  std::map<std::string, Section, std::less<>> sections;
};

struct NoteStyle {
  bool has_sections = true;
  bool unwraps_links = true;
};

/// `file` is the number of one of the files of `complaints`.
[[nodiscard]] Note read_note(std::uint32_t file, NoteStyle style, Complaints& complaints);

}  // namespace clew::halfstreet
