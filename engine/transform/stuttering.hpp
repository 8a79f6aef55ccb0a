#pragma once

// A reduced model leaves out the moves that change only what it has dropped or merged: they *stutter*. Which
// endings can be reached does not depend on those, but whether play can go on for ever does.

#include "engine/transform/reduction.hpp"

namespace clew {

/// Conditions on the reduced model. Wherever `world` has a move that stutters, one of them holds.
[[nodiscard]] std::vector<Condition> where_moves_may_stutter(const Task& world, const Reduction& reduction,
                                                             Effort& effort);

}  // namespace clew
