#pragma once

#include "engine/transform/reduction.hpp"
#include "worlds/model/trace.hpp"

namespace clew {

/// Real moves, and where they lead.
struct Lifted {
  Trace trace;
  State before_last;
  State end;
};

/// Turns a trace of the reduced model into moves of `world`, played by the interpreter from `from`. Before
/// each, it adds the free moves that merging left out.
[[nodiscard]] Lifted lift(const Task& world, const Reduction& reduction, State from, const Trace& reduced);

}  // namespace clew
