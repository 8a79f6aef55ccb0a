#pragma once

#include "checker/portfolio/engine_run.hpp"

namespace clew {

/// Where any ending will do: gives `report` the mistakes after which the player can only lose, less those
/// that are among its findings. Afterwards `solution` takes every doomed state for stuck. Throws OutOfBudget.
void list_ruins(const Brief& brief, StateSpace& solution, Budget& budget, Report& report);

}  // namespace clew
