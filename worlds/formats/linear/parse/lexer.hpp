#pragma once

// Celf and Ceptre differ in what a name may hold: `a*b` is one name in Celf, and `a<-b` two in Ceptre.

#include <string_view>
#include <vector>

#include "worlds/source/complaints.hpp"

namespace clew::linear {

enum class Dialect { celf, ceptre };

struct Token {
  std::string_view text;  ///< Empty at the end of the file.
  Span span;
  bool is_name = false;
};

/// The tokens of the file of `complaints`, and an empty one after them. A byte that has no place in the
/// language is a token by itself, for the parser to refuse.
[[nodiscard]] std::vector<Token> tokens_of(Dialect dialect, const Complaints& complaints);

}  // namespace clew::linear
