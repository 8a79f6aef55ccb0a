#pragma once

// A scenario as a tree that knows where each value was typed, before any of it has a meaning.

#include "worlds/reading.hpp"
#include "worlds/source/diagnostic_log.hpp"
#include "worlds/source/node.hpp"

namespace clew::dungeon {

/// Parses the file of `log` as strict JSON. It gives up at the first mistake of syntax, and `root` then holds
/// what came before. A repeated key is kept.
void parse_document(DiagnosticLog& log, Node& root);

void refuse_repeated_keys(const Node& node, DiagnosticLog& log);

/// The JSON pointer of the value whose key or first character is `at`.
[[nodiscard]] std::string pointer_at(const Node& root, Span at);

/// A key as it is written in a pointer.
[[nodiscard]] std::string pointer_token(std::string_view key);

struct BadSetting {
  std::string message;
  std::string hint;
};

/// Gives one scalar of `document` a new value. docs/formats/dungeon.md says how it may be named. A key that
/// has to be added takes the place in the file of the object that holds it.
[[nodiscard]] std::optional<BadSetting> apply_setting(const Setting& setting, Node& document);

}  // namespace clew::dungeon
