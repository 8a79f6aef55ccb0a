#include "graph/paths.hpp"

#include <algorithm>
#include <array>

namespace clew {

std::optional<std::size_t> least_depth(const ActionGraph& graph, const StateSet& set, bool members) {
  for (const Run& run : graph.runs()) {
    if (set.any_in(run.ids, members)) return graph.depth_of(run);
  }
  return std::nullopt;
}

Path path_from_start(const ActionGraph& graph, const StateSet& targets, std::size_t depth, Sweeper& sweeper) {
  // An edge goes at most one layer down. So going up, a marked target of a state is in the layer below,
  // provided that the marks of its own layer are kept apart: odd and even layers have a set each.
  std::array<StateSet, 2> on_path{StateSet(graph.id_limit()), StateSet(graph.id_limit())};
  for (const Run& run : graph.layer(depth)) {
    targets.for_each(run.ids, true, [&](StateId id) { on_path[depth % 2].insert(id); });
  }
  for (std::size_t layer = depth; layer-- > 0;) {
    const StateSet& below = on_path[(layer + 1) % 2];
    sweeper.for_each(graph.layer(layer), [&](const Run& run, unsigned /*worker*/) {
      graph.for_each_row_with(run, below, true, [&](StateId source) { on_path[layer % 2].insert(source); });
    });
  }

  Path path;
  for (StateId at = ActionGraph::kStart; path.size() < depth;) {
    const auto in_next_layer = [&](StateId id) {
      return on_path[(path.size() + 1) % 2].contains(id) &&
             graph.depth_of(graph.run_of(id)) == path.size() + 1;
    };
    const auto row = graph.row(at);
    const auto edge = std::ranges::find_if(row, in_next_layer);
    path.push_back(static_cast<std::uint32_t>(edge - row.begin()));
    at = *edge;
  }
  return path;
}

std::optional<Path> path_nearby(const ActionGraph& graph, StateId from, const StateSet& goals,
                                const StateSet& within, std::size_t max_states) {
  struct Visit {
    StateId state;
    std::uint32_t parent;
    std::uint32_t edge;
  };
  std::vector<Visit> visits{{from, 0, 0}};
  StateSet seen(graph.id_limit());
  seen.insert(from);
  for (std::uint32_t next = 0; next < std::min(visits.size(), max_states); ++next) {
    if (goals.contains(visits[next].state)) {
      Path path;
      for (std::uint32_t at = next; at != 0; at = visits[at].parent) path.push_back(visits[at].edge);
      std::ranges::reverse(path);
      return path;
    }
    const auto row = graph.row(visits[next].state);
    for (std::uint32_t edge = 0; edge < row.size(); ++edge) {
      if (within.contains(row[edge]) && seen.insert(row[edge])) visits.push_back({row[edge], next, edge});
    }
  }
  return std::nullopt;
}

}  // namespace clew
