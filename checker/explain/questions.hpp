#pragma once

// What an author may ask beside the verdict.

#include <vector>

#include "checker/problem.hpp"
#include "engine/effort.hpp"

namespace clew {

/// The rooms that every win enters, and the things that every win handles: acts on, picks up, or passes a
/// guard with. The world must be winnable. Each that is in doubt costs a search of the world without it.
/// Throws OutOfBudget.
[[nodiscard]] WinNeeds needs_of_every_win(const Problem& problem, Budget& budget);

/// The moves after which the game goes on, but some room that could be reached never can be again.
/// In the order of the actions. Throws OutOfBudget.
[[nodiscard]] std::vector<NoReturn> points_of_no_return(const World& world, StateSpace& space,
                                                        Effort& effort);

// endings.cpp

/// Gives `claims` a route to each ending of `world`, and a warning for each that has none.
/// `space` must be complete.
void survey_endings(const Problem& problem, StateSpace& space, Claims& claims);

/// After that, judges each ending that counts as a win as if it were the only one: can play go on without it?
void judge_endings(const World& world, StateSpace& space, std::vector<EndingRoute>& routes);

}  // namespace clew
