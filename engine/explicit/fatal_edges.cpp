#include "engine/explicit/fatal_edges.hpp"

#include <algorithm>

#include "engine/explicit/nearby.hpp"

namespace clew {

std::vector<FatalEdge> fatal_edges(const SuccessorGenerator& generator, const StateGraph& space,
                                   const StateSet& not_stuck, std::size_t stuck_depth, Sweeper& sweeper) {
  const ActionGraph& graph = space.graph;
  PerWorker<std::vector<FatalEdge>> found(sweeper.workers().count());
  sweeper.for_each(
      graph.runs_from(std::max<std::size_t>(stuck_depth, 1) - 1), [&](const Run& run, unsigned worker) {
        std::vector<ActionId> actions;
        std::vector<Word> targets;
        if (std::ranges::none_of(graph.states(run), [&](StateId id) { return not_stuck.contains(id); })) {
          return;
        }
        graph.for_each_row_with<false>(run, not_stuck, [&](std::uint32_t position) {
          const StateId from = graph.state(position);
          if (!not_stuck.contains(from)) return;
          generator.expand_labelled(KeyReader(space.cells)(from), actions, targets);
          const auto depth = static_cast<std::uint32_t>(graph.depth_of(run));
          const auto row = graph.row(run, position);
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
