#pragma once

// A deck of cards defeats a forward search: the states reached so far remember which cards have gone, in
// which order, and what each did. Yet nearly every deck can turn up with nearly every state of the rest. So
// an *envelope* takes the place of the reachable set: a simple set that holds the start, and that no move
// leaves. Searching backward inside it is exact for every real state, and the sets stay small.
//
// A *pile* is a counter that weighs an action, such as the copies of a card in a library.

#include <vector>

#include "engine/symbolic/transition_system.hpp"

namespace clew::symbolic {

/// From the lowest level up: the piles, then the rest, and the room on top.
[[nodiscard]] std::vector<VariableId> envelope_order(const Task& task, const FlatTask& flat);

/// The world as it looks with all piles blurred: any card may come at any time.
[[nodiscard]] Encoding without_piles(const Task& task, Encoding encoding);

/// The states that fit `outline`, which is a space of without_piles(); in which each card is where it could
/// be if it were the only one; and in which a counter that moves with some piles is their sum.
[[nodiscard]] Node envelope_of(const Task& task, TransitionSystem& system, TransitionSystem& outline);

}  // namespace clew::symbolic
