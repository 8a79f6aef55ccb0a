#pragma once

// Slicing, but of the model as written. Steps with conditions multiply when a model is flattened, so those
// that cannot matter must go first: a move that burns down three candles is otherwise hundreds of rules.

#include <optional>
#include <vector>

#include "worlds/model/task.hpp"
#include "worlds/model/trace.hpp"

namespace clew {

[[nodiscard]] bool has_detour(const Action& action);

/// Whether some step that writes has a condition.
[[nodiscard]] bool has_conditional_steps(const Task& task);

/// `world` without the steps that write what no ending, no room and none of `kept` depends on; nothing if
/// there are none. Variables and actions keep their ids.
///
/// A step that stays, and each case up to its own, reads only what stays. So an action does the same to the
/// kept variables in both models, and they have the same traces but for moves that change nothing kept, or
/// do so only by incidental steps.
/// An action whose detours only take the player where they could have walked is dropped too, with all that it
/// alone reads: the walk gives the same edge.
/// A feature's ways lose their tests of the other variables, so one that is never met may pass for met.
[[nodiscard]] std::optional<Task> slice_steps(const Task& world, const std::vector<VariableId>& kept = {});

/// Plays a trace of `sliced`, whose copies may be folded too, on `world`. Throws std::logic_error if they
/// part ways.
void require_real(const Task& world, const Task& sliced, const Trace& trace);

}  // namespace clew
