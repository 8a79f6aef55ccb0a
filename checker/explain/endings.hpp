#pragma once

#include "checker/portfolio/engine_run.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// Gives `report` a route to each ending of `world`, and a warning for each that has none.
/// `solution` must be complete.
void survey_endings(const World& world, StateSpace& solution, Report& report);

/// After that, judges each ending that counts as a win as if it were the only one: can play go on without it?
void judge_endings(const Brief& brief, StateSpace& solution, std::vector<EndingRoute>& routes);

}  // namespace clew
