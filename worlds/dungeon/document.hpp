#pragma once

// Strict JSON, as a tree that knows where each value was typed.

#include <string>

#include "worlds/complaints.hpp"
#include "worlds/node.hpp"

namespace clew::dungeon {

/// Parses the file of `complaints`, and gives up at the first mistake of syntax. A repeated key is kept.
[[nodiscard]] Node parse_document(Complaints& complaints);

void refuse_repeated_keys(const Node& node, Complaints& complaints);

/// The JSON pointer of the value whose key or first character is `at`.
[[nodiscard]] std::string pointer_at(const Node& root, Span at);

/// A key as it is written in a pointer.
[[nodiscard]] std::string pointer_token(std::string_view key);

}  // namespace clew::dungeon
