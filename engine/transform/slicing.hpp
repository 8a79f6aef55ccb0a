#pragma once

// Slicing keeps the cone of influence: the room, what the endings read, and what is read wherever one of
// these is written. What is kept reads only what is kept, so it behaves alike in both tasks. They have the
// same traces, but for moves that change nothing kept, which no shortest trace takes.

#include "engine/transform/reduction.hpp"

namespace clew {

[[nodiscard]] IdVector<VariableId, bool> relevant_variables(const FlatTask& flat);

/// Drops the other variables, and the rules that write nothing else.
[[nodiscard]] Reduction slice(Reduction reduction);

/// A variable is dead in a room if no ending reads it, and no rule does there or in any room that some
/// chain of rules, whatever their guards, leads to. This puts it back to its first value on the way in.
///
/// Two states that differ only in dead variables allow the same rules, and these lead to states that again
/// differ only in dead variables. So the two tasks have the same traces, but for moves that change nothing
/// else. It leaves alone what slicing has dropped.
[[nodiscard]] Reduction forget_dead_variables(Reduction reduction, Effort& effort);

/// Slicing before flattening, where steps with conditions multiply: a move that burns down three candles is
/// hundreds of rules. It also keeps `kept`, and declines if no step would go. Variables and actions keep
/// their ids, so a trace keeps its actions; lift_from_slice() checks it.
///
/// A step that stays keeps what it reads, and what each case up to its own does. A move that changes what is
/// kept only by incidental steps goes too. So does an action whose detours only take the player where they
/// could have walked, with all that it alone reads: the walk gives the same edge.
/// A feature's ways lose their tests of the other variables, so one that is never met may pass for met.
[[nodiscard]] std::optional<Task> slice_steps(const Task& whole, const std::vector<VariableId>& kept = {});

[[nodiscard]] bool has_detour(const Action& action);
/// Whether some step that writes has a condition.
[[nodiscard]] bool has_conditional_steps(const Task& task);

}  // namespace clew
