#pragma once

#include <vector>

#include "engine/analysis/flat_task.hpp"

namespace clew::symbolic {

/// The variables that can change, from the lowest level up. It goes by the rules alone:
///
/// - At the bottom lie those that nearly every rule reads, with the room on top of them. Walking about is
///   then settled first, in nodes that all else shares.
/// - If a thing with many places opens an exit, next come the flags that do, and then such things.
/// - Variables that rules tie together are neighbours.
/// - Otherwise, what can change sooner in play lies lower, since saturation works upward.
[[nodiscard]] std::vector<VariableId> variable_order(const FlatTask& flat);

}  // namespace clew::symbolic
