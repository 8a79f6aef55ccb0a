#pragma once

// Which prizes a state has put out of reach. Each is taken alone: bringing one home may cost another.

#include "checker/portfolio/engine_run.hpp"
#include "engine/heuristic/planner.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// Whether `ending` is a win that cannot be had without the prize.
[[nodiscard]] bool asks_for(const Ending& ending, const Subgoal& prize);

/// The positions of the prizes that some win asks for.
[[nodiscard]] std::vector<std::size_t> prizes_wanted(const Task& task);

/// Gives each finding the prizes that the circuit rules out after its trace. If the world is unwinnable, it
/// decides each prize from the start: by the circuit, or by a route. Throws OutOfBudget.
void count_losses(const Planner& planner, Workers& workers, Report& report);

}  // namespace clew
