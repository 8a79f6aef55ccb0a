#include "checker/shallow_trap.hpp"

#include <algorithm>
#include <set>

#include "checker/findings.hpp"
#include "worlds/interpreter.hpp"

namespace clew {

std::optional<Finding> find_shallow_trap(const Model& model, const CauseFinder& causes, Budget& budget) {
  // Each state costs a pass over the model, and this many actions take about a tenth of a second.
  constexpr std::size_t kMostActionsProbed = 1'000'000;
  const std::size_t most_states = kMostActionsProbed / (model.actions.size() + model.variables.size());

  struct Visit {
    const State* state;
    std::size_t parent;
    Choice choice;
  };
  std::set<State> seen{model.start};
  std::vector<Visit> visits{{&*seen.begin(), 0, {}}};
  for (std::size_t next = 0; next < visits.size() && visits.size() < most_states; ++next) {
    const State& from = *visits[next].state;
    const std::vector<Move> moves = moves_from(model, from);
    for (auto move = moves.begin(); move != moves.end(); ++move) {
      budget.require();
      const auto [to, is_new] = seen.insert(move->next);
      if (!is_new) continue;
      visits.push_back({&*to, next, choice_among(moves, static_cast<std::size_t>(move - moves.begin()))});
      if (!causes.is_hopeless(*to)) continue;

      Trace trace;
      for (std::size_t at = visits.size() - 1; at != 0; at = visits[at].parent) {
        trace.push_back(visits[at].choice);
      }
      std::ranges::reverse(trace);
      const FatalMove fatal{trace.back(), from, *to, {trace.size() - 1, false}};
      return finding_for(model, fatal, trace, *causes.evident_cause(fatal), causes);
    }
  }
  return std::nullopt;
}

}  // namespace clew
