#pragma once

#include <functional>

#include "checker/problem.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {

/// Why a world cannot be won: it follows needs back from the win, to the first thing that can never
/// happen or to a circle of locks.
///
/// `reached` holds every value that any state has. `ever_holds` is of the states in play.
[[nodiscard]] Finding root_cause(const World& world, ValueSets reached, const EverHolds& ever_holds);

/// The position of the opening's move since which the win has been out of reach; past the end if it is not.
[[nodiscard]] std::size_t first_hopeless_move(const Opening& opening,
                                              const std::function<bool(const State&)>& is_hopeless);
/// Has `root` say that the opening is to blame, and which move of it.
void blame_move(const Problem& problem, std::size_t position, Finding& root);

}  // namespace clew
