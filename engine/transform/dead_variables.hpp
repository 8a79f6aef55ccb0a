#pragma once

#include "engine/transform/reduction.hpp"

namespace clew {

/// A variable is dead in a room if no ending reads it, and no rule does there or in any room that some
/// chain of rules, whatever their guards, leads to. This puts it back to its first value on the way in.
///
/// Two states that differ only in dead variables allow the same rules, and these lead to states that again
/// differ only in dead variables. So the two tasks have the same traces, but for moves that change nothing
/// else. It leaves alone what slicing has dropped.
[[nodiscard]] Reduction forget_dead_variables(Reduction reduction, Effort& effort);

}  // namespace clew
