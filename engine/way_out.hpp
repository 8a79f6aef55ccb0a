#pragma once

// What a player could have done in place of a fatal move. Every engine finds it the same way, so that all
// give the same answer.

#include <vector>

#include "engine/search.hpp"
#include "engine/state_space.hpp"

namespace clew {

/// Those of `moves` that lead to a state that is not stuck.
[[nodiscard]] inline std::vector<Transition<State>> safe_steps(std::vector<Move> moves,
                                                               StateSpace& solution) {
  std::vector<Transition<State>> steps = transitions_of(std::move(moves));
  std::erase_if(steps, [&](const Transition<State>& step) { return solution.is_stuck(step.to); });
  return steps;
}

/// It looks among the nearest states, which costs nothing like a pass over all. `Place` is the engine's own
/// name for a state, and `steps_from` gives the Transitions to those that are not stuck.
/// `is_in(lost, place)` tells whether a state is lost or, without `lost`, won.
template <class Place, class StepsFrom, class IsIn>
[[nodiscard]] WayOut way_out_nearby(const Place& from, const StepsFrom& steps_from, const IsIn& is_in,
                                    bool losing_will_do) {
  constexpr std::size_t kNearbyStates = 20'000;
  for (const bool lost : {false, true}) {
    if (lost && !losing_will_do) break;
    Search search(from, {.states = kNearbyStates});
    if (const auto end = search.breadth_first(steps_from, [&](const Place& to) { return is_in(lost, to); }))
      return {search.trace_to(*end), true};
  }
  for (const Transition<Place>& step : steps_from(from)) {
    if (!is_in(true, step.to)) return {{step.label}, false};
  }
  return {};
}

}  // namespace clew
