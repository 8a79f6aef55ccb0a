#pragma once

#include "engine/symbolic/shortest_routes.hpp"
#include "engine/symbolic/transition_system.hpp"

namespace clew::symbolic {

/// Some trace from the start into `target`, which must lie in `reachable` and not be empty. It is for worlds
/// whose shortest traces cost too much: it retraces saturation, so it costs about what finding `target` did.
/// It takes as few moves of the top level as it can, between those as few of the next level, and so on down.
[[nodiscard]] Route any_route(TransitionSystem& system, const RuleIndex& index, Node target, Node reachable);

}  // namespace clew::symbolic
