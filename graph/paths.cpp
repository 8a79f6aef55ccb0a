#include "graph/reachability.hpp"

#include <algorithm>
#include <atomic>

namespace clew {

std::optional<std::size_t> first_layer_with(const ActionGraph& graph, const StateSet& set, bool members,
                                            Sweeper& sweeper) {
  std::atomic<bool> found = false;  // Publishes nothing.
  for (std::size_t depth = 0; depth < graph.layer_count(); ++depth) {
    sweeper.for_each(graph.layer(depth), [&](const Run& run, unsigned /*worker*/) {
      const auto fits = [view = set.view(), members](StateId id) { return view.contains(id) == members; };
      if (std::ranges::any_of(graph.states(run), fits)) found.store(true, std::memory_order_relaxed);
    });
    if (found.load(std::memory_order_relaxed)) return depth;
  }
  return std::nullopt;
}

std::vector<Hop> path_from_start(const ActionGraph& graph, const std::function<bool(StateId)>& is_target,
                                 std::size_t depth, Sweeper& sweeper) {
  struct Waypoint {
    const Run* run;
    std::uint32_t position;
  };
  // By layer, the states that are on some shortest path. `on_path` has those of the layers below the one
  // being read. An edge goes at most one layer down, so any that leads into it is a step along such a path.
  std::vector<std::vector<Waypoint>> waypoints(depth + 1);
  StateSet on_path = sweeper.new_set(graph);
  PerWorker<std::vector<Waypoint>> found(sweeper.workers().count());
  for (std::size_t layer = depth + 1; layer-- > 0;) {
    sweeper.for_each(graph.layer(layer), [&](const Run& run, unsigned worker) {
      const auto keep = [&](std::uint32_t position) { found[worker].push_back({&run, position}); };
      if (layer < depth) return graph.for_each_row_with<true>(run, on_path, keep);
      for (std::uint32_t position = run.positions.begin; position < run.positions.end; ++position) {
        if (is_target(graph.state(position))) keep(position);
      }
    });
    waypoints[layer] = gather(found);
    for (const Waypoint& waypoint : waypoints[layer]) on_path.insert(graph.state(waypoint.position));
  }

  std::vector<Hop> path;
  for (Waypoint at = waypoints[0].front(); path.size() < depth;) {
    const std::vector<Waypoint>& below = waypoints[path.size() + 1];
    const auto row = graph.row(*at.run, at.position);
    for (std::uint32_t edge = 0;; ++edge) {
      if (!on_path.contains(row[edge])) continue;
      const auto next = std::ranges::find(
          below, row[edge], [&](const Waypoint& waypoint) { return graph.state(waypoint.position); });
      if (next == below.end()) continue;
      path.push_back({graph.state(at.position), edge});
      at = *next;
      break;
    }
  }
  return path;
}

}  // namespace clew
