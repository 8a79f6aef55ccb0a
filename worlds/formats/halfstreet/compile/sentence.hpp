#pragma once

// The part of parsing that needs no game state: what kind of line this is, and which words name things.

#include <string>
#include <string_view>

#include "worlds/formats/halfstreet/vault.hpp"

namespace clew::halfstreet {

/// A verb and its nouns, of which a bare verb has neither. They are ids, but in a Sentence phrases.
struct Command {
  std::string verb;
  std::string target;
  std::string preposition;
  std::string instrument;

  auto operator<=>(const Command&) const = default;
};

/// What `it` stands for, if that can matter.
struct Pronoun {
  std::optional<VariableId> variable;
  /// Of the nouns for which it can do what no phrase can. Value 0 is any other, or none.
  std::map<std::string, Value> values;

  [[nodiscard]] Value value_of(const std::string& noun) const {
    return values.contains(noun) ? values.at(noun) : 0;
  }
};

struct Sentence {
  enum class Kind { front_end, yes, no, meta, direction, go, unknown_verb, malformed, command };

  Kind kind = Kind::malformed;
  Command command;  ///< For the front end, its word is the verb.
  std::size_t direction = 0;

  /// Whether a line of one word may be the answer to "Which ...?".
  [[nodiscard]] bool may_be_a_choice() const { return kind >= Kind::unknown_verb; }
};

[[nodiscard]] Sentence read_sentence(const Grammar& grammar, std::string_view line);

}  // namespace clew::halfstreet
