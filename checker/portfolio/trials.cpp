#include "checker/portfolio/trials.hpp"

#include "engine/symbolic/symbolic_engine.hpp"

namespace clew {

double least_states(const Task& task, const Budget& budget) {
  constexpr std::uint64_t kStepsToSizeAWorld = 400'000;
  Limits limits = budget.limits();
  limits.on_progress = {};
  limits.allows_grace = false;
  Budget apart(std::move(limits));
  Effort effort(apart, [](const Effort& spent) { return spent.work() < kStepsToSizeAWorld; });
  std::optional<Count> states;
  try {
    apart.attempt(
        [&] { states = solve_symbolically(task, {.counts_edges = false}, effort)->counts().states; });
  } catch (const Outpaced&) {
    // What it had found by then still counts.
  }
  return std::max(effort.states_known(), static_cast<double>(states.value_or(0).at_most()));
}

}  // namespace clew
