#pragma once

// Strict JSON, as a tree that knows where each value was typed.

#include <string>

#include "worlds/source/complaints.hpp"
#include "worlds/source/node.hpp"

namespace clew::dungeon {

/// Parses the file of `complaints`. It gives up at the first mistake of syntax, and `root` then holds what
/// came before. A repeated key is kept.
void parse_document(Complaints& complaints, Node& root);

void refuse_repeated_keys(const Node& node, Complaints& complaints);

/// The JSON pointer of the value whose key or first character is `at`.
[[nodiscard]] std::string pointer_at(const Node& root, Span at);

/// A key as it is written in a pointer.
[[nodiscard]] std::string pointer_token(std::string_view key);

}  // namespace clew::dungeon
