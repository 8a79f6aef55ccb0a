#pragma once

// The ways back, from a trace of a transformed task to one of the whole. Each move is played by the
// interpreter, and std::logic_error is thrown if the two tasks part ways.

#include <functional>

#include "engine/search.hpp"
#include "engine/transform/reduction.hpp"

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

/// A reduced task leaves out the moves that change only what it has dropped or merged: they *stutter*. Which
/// endings can be reached does not depend on those, but whether play can go on for ever does.
/// Conditions on the reduced task. Wherever `whole` has a move that stutters, one of them holds.
[[nodiscard]] std::vector<Condition> where_moves_may_stutter(const Task& whole, const Reduction& reduction,
                                                             Effort& effort);

/// The states nearest the start, breadth first. Merging loses lengths, and this wins back those that are
/// short enough.
class NearStart {
 public:
  using Wanted = std::function<bool(const State& from, ActionId action, const State& to)>;

  /// Both must outlive this.
  NearStart(const Task& whole, Budget& budget) : whole_(whole), search_(whole.start, {.budget = &budget}) {}

  /// The shortest trace whose last move is `wanted`, and of those the one with the earliest actions; nothing
  /// if that is too far.
  [[nodiscard]] std::optional<Lifted> nearest(const Wanted& wanted);

 private:
  const Task& whole_;
  Search<> search_;
  std::vector<std::tuple<std::size_t, Choice, std::size_t>> edges_;
};

}  // namespace clew
