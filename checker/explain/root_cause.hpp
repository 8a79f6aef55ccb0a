#pragma once

#include <functional>

#include "checker/report.hpp"
#include "worlds/model/value_sets.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// Why a world cannot be won: it follows needs back from the win, to the first thing that can never
/// happen or to a circle of locks.
///
/// `reached` holds every value that any state has. `ever_holds` may say false of a condition only if it
/// holds in no state in play.
[[nodiscard]] Finding root_cause(const World& world, ValueSets reached,
                                 const std::function<bool(const Condition&)>& ever_holds);

}  // namespace clew
