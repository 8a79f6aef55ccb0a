#pragma once

// The part of parsing that needs no game state: what kind of line this is, and which words name things.

#include <string>
#include <string_view>

#include "worlds/formats/halfstreet/vault.hpp"

namespace clew::halfstreet {

struct Sentence {
  enum class Kind { front_end, yes, no, meta, direction, go, unknown_verb, malformed, command };

  Kind kind = Kind::malformed;
  std::string verb;  ///< Of a command; or the word for the front end.
  /// Noun phrases. A bare verb has neither.
  std::string target;
  std::string preposition;
  std::string instrument;
  std::size_t direction = 0;

  bool operator==(const Sentence&) const = default;
  /// Whether a line of one word may be the answer to "Which ...?".
  [[nodiscard]] bool may_be_a_choice() const { return kind >= Kind::unknown_verb; }
};

[[nodiscard]] Sentence read_sentence(const Grammar& grammar, std::string_view line);

/// A sentence with ids in place of phrases.
struct Command {
  std::string verb;
  std::string target;
  std::string preposition;
  std::string instrument;

  auto operator<=>(const Command&) const = default;
};

}  // namespace clew::halfstreet
