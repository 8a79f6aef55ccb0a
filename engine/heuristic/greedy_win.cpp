#include "engine/heuristic/greedy_win.hpp"

#include <map>

#include "engine/analysis/relaxed_graph.hpp"
#include "engine/search.hpp"

namespace clew {
namespace {

/// A guess at the moves to a win from the state explored. It is h-add, but with each node's first supporter
/// in place of its cheapest, so it counts a move again for each thing that needs it.
std::optional<double> distance_to_win(const RelaxedGraph& graph, const RelaxedExploration& exploration) {
  constexpr double kUnset = -1;
  std::vector<double> costs(graph.nodes.size(), kUnset);
  for (const NodeId node : exploration.reached()) {
    costs[node] = std::max(costs[node], 0.0);
    const double cost = costs[node] + (graph.nodes[node].is_and ? 1 : 0);
    for (const NodeId next : graph.outputs(node)) {
      if (graph.nodes[next].is_and || costs[next] == kUnset) costs[next] = std::max(costs[next], 0.0) + cost;
    }
  }
  std::optional<double> least;
  for (const NodeId way : graph.inputs(graph.win)) {
    if (exploration.is_reached(way)) least = std::min(costs[way], least.value_or(costs[way]));
  }
  return least;
}

}  // namespace

std::optional<Trace> find_any_win(const Task& task, Budget& budget) try {
  // About a tenth of a second.
  constexpr std::uint64_t kMostSteps = 2'000'000;
  Effort effort(budget, [](const Effort& spent) { return spent.work() < kMostSteps; });
  const FlatTask flat = flatten(task, effort);
  const RuleIndex index(flat);
  const RelaxedGraph graph = relax(flat);
  RelaxedExploration exploration(graph);
  const auto is_won = [&](const State& state) {
    const Ending* ending = ending_of(task, state);
    return ending != nullptr && ending->won;
  };
  // Dropping things makes countless states that look as good, so one is put back for each like it that came
  // before.
  std::map<std::pair<double, Value>, double> alike;
  bool has_met_a_win = false;
  const auto rank = [&](const State& state, std::size_t /*depth*/) -> std::optional<double> {
    if (has_met_a_win) return std::nullopt;
    has_met_a_win = is_won(state);
    if (has_met_a_win) return -1;
    effort.spend(1 + (flat.rules.size() + state.size()) / 4);
    exploration.explore(state);
    const auto distance = distance_to_win(graph, exploration);
    return distance ? std::optional(*distance * ++alike[{*distance, flat.room_of(state)}]) : std::nullopt;
  };
  Search search(task.start);
  const auto win =
      search.best_first([&](const State& state) { return transitions_of(index.moves_from(state)); },
                        [&](const State& state) { return has_met_a_win && is_won(state); }, rank);
  return win ? std::optional(search.trace_to(*win)) : std::nullopt;
} catch (const Outpaced&) {
  return std::nullopt;
}

}  // namespace clew
