#pragma once

// Tokens that are drawn from a bag defeat a forward search: the states reached so far remember which have
// gone, in which order, and what each did. Yet nearly every bag can turn up with nearly every state of the
// rest. So an *inductive invariant* takes the place of the reachable set: a simple set that holds the start,
// and that no move leaves. Searching backward inside it is exact for every real state, and the sets stay
// small.
//
// A *weight* is a counter that weighs an action, such as the copies of one token in the bag.

#include <vector>

#include "engine/symbolic/transition_system.hpp"

namespace clew::symbolic {

/// From the lowest level up: the weights, then the rest, and the room on top.
[[nodiscard]] std::vector<VariableId> invariant_order(const Task& task, const FlatTask& flat);

/// The world as it looks with all weights hidden: any token may come at any time.
[[nodiscard]] Encoding without_weights(const Task& task, Encoding encoding);

/// The states that fit `abstraction`, which is a space of without_weights(); in which each token is where it
/// could be if it were the only one; and in which a counter that moves with some weights is their sum.
[[nodiscard]] Node invariant_of(const Task& task, TransitionSystem& system, TransitionSystem& abstraction);

}  // namespace clew::symbolic
