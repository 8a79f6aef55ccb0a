#pragma once

#include "engine/key_layout.hpp"

namespace clew::lean {

/// Keeps the compiler from branching on a value, and from loading it together with a neighbour that was just
/// stored.
[[gnu::always_inline]] inline Word opaque(Word value) {
  asm("" : "+r"(value));
  return value;
}

}  // namespace clew::lean
