#include "worlds/plain_search.hpp"

#include <map>

#include "worlds/interpreter.hpp"

namespace clew {

std::vector<bool> PlainSpace::reaching(std::vector<bool> goals) const {
  std::vector<std::vector<std::size_t>> sources(states.size());
  for (const Edge& edge : edges) sources[edge.to].push_back(edge.from);
  std::vector<std::size_t> pending;
  for (std::size_t state = 0; state < states.size(); ++state) {
    if (goals[state]) pending.push_back(state);
  }
  while (!pending.empty()) {
    const std::size_t state = pending.back();
    pending.pop_back();
    for (const std::size_t source : sources[state]) {
      if (!goals[source]) pending.push_back(source);
      goals[source] = true;
    }
  }
  return goals;
}

std::optional<PlainSpace> plain_search(const Model& model, const State& start, std::size_t max_states) {
  PlainSpace space{{start}, {0}, {}};
  std::map<State, std::size_t> positions{{start, 0}};
  for (std::size_t from = 0; from < space.states.size(); ++from) {
    for (Move& move : moves_from(model, space.states[from])) {
      const auto [entry, is_new] = positions.try_emplace(move.next, space.states.size());
      if (is_new) {
        space.states.push_back(std::move(move.next));
        space.depths.push_back(space.depths[from] + 1);
      }
      space.edges.push_back({from, entry->second, move.action});
    }
    if (space.states.size() > max_states) return std::nullopt;
  }
  return space;
}

}  // namespace clew
