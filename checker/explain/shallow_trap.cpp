#include "checker/explain/shallow_trap.hpp"

#include "checker/explain/findings.hpp"
#include "engine/plain_search.hpp"
#include "engine/search.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew {

std::optional<Finding> find_shallow_trap(const World& world, Requirement requirement,
                                         const CauseFinder& causes, Budget& budget) {
  // Each state costs a pass over the model, and this many actions take about a tenth of a second.
  constexpr std::size_t kMostActionsProbed = 1'000'000;
  const std::size_t most_states = kMostActionsProbed / (world.actions.size() + world.variables.size());

  Search search(world.start, {.states = most_states});
  const auto successors = [&](const State& state) { return transitions_of(moves_from(world, state)); };
  const auto stuck = search.breadth_first(successors, [&](const State& state) {
    budget.require();
    return causes.is_hopeless(state) && is_shown_stuck(world, requirement, state, budget);
  });
  if (!stuck) return std::nullopt;
  const Trace trace = search.trace_to(*stuck);
  const FatalMove fatal{
      trace.back(), search[search.parent(*stuck)], search[*stuck], {trace.size() - 1, false}};
  return finding_for(world, fatal, trace, *causes.evident_cause(fatal), causes);
}

}  // namespace clew
