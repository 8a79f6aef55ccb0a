#include "engine/fatal_edges.hpp"

#include <algorithm>

namespace clew {

Choice choice_at(const std::vector<ActionId>& actions, std::size_t position) {
  Choice choice{actions[position]};
  while (choice.result < position && actions[position - choice.result - 1] == choice.action) ++choice.result;
  return choice;
}

std::vector<FatalEdge> fatal_edges(const PackedModel& packed, const StateSpace& space,
                                   const StateSet& not_stuck, Sweeper& sweeper) {
  const ActionGraph& graph = space.graph;
  PerWorker<std::vector<FatalEdge>> found(sweeper.workers().count());
  sweeper.for_each(graph.runs(), [&](const Run& run, unsigned worker) {
    std::vector<ActionId> actions;
    std::vector<Word> targets;
    graph.for_each_row_with(run, not_stuck, false, [&](StateId from) {
      if (!not_stuck.contains(from)) return;
      packed.expand_labelled(space.keys.at(from), actions, targets);
      const auto depth = static_cast<std::uint32_t>(graph.depth_of(run));
      const auto row = graph.row(run, from);
      for (std::size_t edge = 0; edge < row.size(); ++edge) {
        if (not_stuck.contains(row[edge])) continue;
        // The list doubles, and is then gathered into a copy.
        if (found[worker].size() == found[worker].capacity()) {
          sweeper.budget().require(4 * found[worker].size() * sizeof(FatalEdge));
        }
        found[worker].push_back({choice_at(actions, edge), from, row[edge], depth});
      }
    });
  });
  std::vector<FatalEdge> edges = gather(found);
  std::ranges::sort(edges, {},
                    [](const FatalEdge& edge) { return index_of(edge.choice.action) << 32 | edge.depth; });
  return edges;
}

}  // namespace clew
