#pragma once

// The ways back, from a trace of a transformed task to one of the whole. Each move is played by the
// interpreter, and std::logic_error is thrown if the two tasks part ways.

#include "engine/transform/reduction.hpp"
#include "worlds/model/trace.hpp"

namespace clew {

/// Real moves, and where they lead.
struct Lifted {
  Trace trace;
  State before_last;
  State end;
};

/// Turns a trace of the reduced task into moves of `whole` from `from`. Before each, it adds the free moves
/// that merging left out.
[[nodiscard]] Lifted lift(const Task& whole, const Reduction& reduction, State from, const Trace& reduced);

/// Plays a trace of `sliced`, whose copies may be folded too, on `whole`, where chance may number its results
/// otherwise.
[[nodiscard]] Trace lift_from_slice(const Task& whole, const Task& sliced, const Trace& trace);

}  // namespace clew
