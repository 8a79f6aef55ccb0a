#pragma once

#include "checker/problem.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// Gives `claims` a route to each ending of `world`, and a warning for each that has none.
/// `space` must be complete.
void survey_endings(const Problem& problem, StateSpace& space, Claims& claims);

/// After that, judges each ending that counts as a win as if it were the only one: can play go on without it?
void judge_endings(const World& world, StateSpace& space, std::vector<EndingRoute>& routes);

}  // namespace clew
