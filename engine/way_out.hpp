#pragma once

// What a player could have done in place of a fatal move. Every engine finds it the same way, so that all
// give the same answer.

#include <boost/container_hash/hash.hpp>

#include <memory_resource>
#include <optional>
#include <unordered_set>
#include <vector>

#include "engine/solution.hpp"
#include "engine/visits.hpp"

namespace clew {

/// A move to a state that is not stuck. `Place` is the engine's own name for a state.
template <class Place>
struct NearbyStep {
  Choice choice;
  Place to;
};

[[nodiscard]] inline std::vector<NearbyStep<State>> safe_steps(std::vector<Move> moves, Solution& solution) {
  std::vector<NearbyStep<State>> steps;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    if (!solution.is_stuck(moves[i].next))
      steps.push_back({choice_among(moves, i), std::move(moves[i].next)});
  }
  return steps;
}

/// A shortest trace to a goal, if one lies among the nearest states. It costs nothing like a pass over all.
template <class Place, class StepsFrom, class IsGoal>
[[nodiscard]] std::optional<Trace> trace_nearby(const Place& from, const StepsFrom& steps_from,
                                                const IsGoal& is_goal) {
  constexpr std::size_t kNearbyStates = 20'000;
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_set<Place, boost::hash<Place>> seen(&memory);
  seen.insert(from);
  std::vector<Visit<Place>> visits{{&*seen.begin(), 0, {}}};
  for (std::size_t next = 0; next < visits.size() && visits.size() < kNearbyStates; ++next) {
    for (NearbyStep<Place>& step : steps_from(*visits[next].place)) {
      const auto [place, is_new] = seen.insert(std::move(step.to));
      if (!is_new) continue;
      visits.push_back({&*place, next, step.choice});
      if (!is_goal(*place)) continue;
      return trace_to(visits, visits.size() - 1);
    }
  }
  return std::nullopt;
}

/// `is_in(lost, place)` tells whether a state is lost or, without `lost`, won.
template <class Place, class StepsFrom, class IsIn>
[[nodiscard]] WayOut way_out_nearby(const Place& from, const StepsFrom& steps_from, const IsIn& is_in,
                                    bool losing_will_do) {
  for (const bool lost : {false, true}) {
    if (lost && !losing_will_do) break;
    if (auto trace = trace_nearby(from, steps_from, [&](const Place& place) { return is_in(lost, place); })) {
      return {std::move(*trace), true};
    }
  }
  for (const NearbyStep<Place>& step : steps_from(from)) {
    if (!is_in(true, step.to)) return {{step.choice}, false};
  }
  return {};
}

}  // namespace clew
