#pragma once

#include <vector>

#include "engine/state_space.hpp"
#include "worlds/model/world.hpp"

namespace clew {

struct Guard {
  Condition tests;
  /// Whether it still allows every move of the action that is not fatal.
  bool forbids_nothing_else = false;
};

/// Guards that fail wherever `action` is fatal, and hold somewhere where it is not; none if it is always
/// fatal.
///
/// Those that forbid nothing else come first, and then the shorter. A test is one that an author could write:
/// a flag is set or clear, a thing is carried or not, or lies in one place, or the player is in one room.
[[nodiscard]] std::vector<Guard> guards_against(const World& world, ActionId action, StateSpace& space);

[[nodiscard]] inline bool are_alike(const Test& a, const Test& b) {
  return a.variable == b.variable && a.values == b.values && a.negated == b.negated;
}

/// Whether `action` has no move that is not fatal.
[[nodiscard]] bool is_always_fatal(ActionId action, StateSpace& space);

}  // namespace clew
