#pragma once

// What the delete relaxation can explain, with no other state seen.

#include <vector>

#include "checker/problem.hpp"
#include "engine/heuristic/planner.hpp"
#include "engine/heuristic/traps.hpp"
#include "worlds/world.hpp"

namespace clew {

/// For each part of the goal that `doomed` has put out of reach: how it could be met from `before`, down to
/// the fact that is gone.
[[nodiscard]] std::vector<Remark> why_hopeless(const World& world, const RelaxedTask& relaxed,
                                               Requirement requirement, const State& before,
                                               const State& doomed);

[[nodiscard]] Finding finding_for(const World& world, const RelaxedTask& relaxed, Requirement requirement,
                                  const Mistake& mistake);

// subgoals.cpp
//
// Which subgoals a state has put out of reach. Each is taken alone: achieving one may cost another.

/// Whether `ending` is a win that cannot be had without the subgoal.
[[nodiscard]] bool asks_for(const Ending& ending, const Subgoal& subgoal);

/// The positions of the subgoals that some win asks for.
[[nodiscard]] std::vector<std::size_t> subgoals_wanted(const Task& task);

/// Gives each finding the subgoals that the relaxation rules out after its trace. If the world is unwinnable,
/// it decides each subgoal from the start: by the relaxation, or by a route. `planner` is of the whole world.
/// Throws OutOfBudget.
void count_losses(const Problem& problem, const Planner& planner, Claims& claims);

}  // namespace clew
