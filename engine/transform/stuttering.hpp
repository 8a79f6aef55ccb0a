#pragma once

// A reduced task leaves out the moves that change only what it has dropped or merged: they *stutter*. Which
// endings can be reached does not depend on those, but whether play can go on for ever does.

#include "engine/transform/reduction.hpp"

namespace clew {

/// Conditions on the reduced task. Wherever `whole` has a move that stutters, one of them holds.
[[nodiscard]] std::vector<Condition> where_moves_may_stutter(const Task& whole, const Reduction& reduction,
                                                             Effort& effort);

}  // namespace clew
