#pragma once

#include "engine/solution.hpp"
#include "reports/report.hpp"

namespace clew {

/// Gives `report` a route to each ending of `model`, and a warning for each that has none.
/// `solution` must be complete.
void survey_endings(const Model& model, Solution& solution, Report& report);

}  // namespace clew
