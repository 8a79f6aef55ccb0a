#include "checker/explain/shallow_trap.hpp"

#include <set>

#include "checker/explain/findings.hpp"
#include "engine/plain_search.hpp"
#include "engine/visits.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew {

std::optional<Finding> find_shallow_trap(const World& world, Requirement requirement,
                                         const CauseFinder& causes, Budget& budget) {
  // Each state costs a pass over the model, and this many actions take about a tenth of a second.
  constexpr std::size_t kMostActionsProbed = 1'000'000;
  const std::size_t most_states = kMostActionsProbed / (world.actions.size() + world.variables.size());

  std::set<State> seen{world.start};
  std::vector<Visit<State>> visits{{&*seen.begin(), 0, {}}};
  for (std::size_t next = 0; next < visits.size() && visits.size() < most_states; ++next) {
    const State& from = *visits[next].place;
    const std::vector<Move> moves = moves_from(world, from);
    for (auto move = moves.begin(); move != moves.end(); ++move) {
      budget.require();
      const auto [to, is_new] = seen.insert(move->next);
      if (!is_new) continue;
      visits.push_back({&*to, next, choice_among(moves, static_cast<std::size_t>(move - moves.begin()))});
      if (!causes.is_hopeless(*to) || !is_shown_stuck(world, requirement, *to, budget)) continue;

      const Trace trace = trace_to(visits, visits.size() - 1);
      const FatalMove fatal{trace.back(), from, *to, {trace.size() - 1, false}};
      return finding_for(world, fatal, trace, *causes.evident_cause(fatal), causes);
    }
  }
  return std::nullopt;
}

}  // namespace clew
