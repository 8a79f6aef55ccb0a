#pragma once

#include <vector>

#include "checker/explain/cause.hpp"
#include "checker/report.hpp"
#include "engine/state_space.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// What `move` put out of reach and where that is needed later, for the variables of `cause`.
/// If the harm is done on another line than the action's own, that line is named too.
/// The more findings come before it (`rank`), the less is searched, so that many cost little more than a few.
[[nodiscard]] std::vector<Remark> explain_losses(const World& world, const FatalMove& move,
                                                 const Condition& cause, const CauseFinder& causes,
                                                 std::size_t rank);

}  // namespace clew
