#include "engine/plain_search.hpp"

#include <algorithm>
#include <map>

#include "worlds/model/interpreter.hpp"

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

std::optional<PlainSpace> plain_search(const Task& task, const State& start, std::size_t max_states,
                                       Budget* budget) {
  PlainSpace space{{start}, {0}, {}};
  std::map<State, std::size_t> positions{{start, 0}};
  for (std::size_t from = 0; from < space.states.size(); ++from) {
    if (budget != nullptr) budget->require();
    for (Move& move : moves_from(task, space.states[from])) {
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

bool is_shown_stuck(const Task& task, Requirement requirement, const State& start, Budget& budget) {
  if (requirement != Requirement::win_or_loss || std::ranges::all_of(task.endings, &Ending::won)) return true;
  constexpr std::size_t kMostStates = 4000;
  struct Frame {
    bool* is_on_path;
    std::vector<Move> untried;
  };
  std::map<State, bool> is_on_path;
  std::vector<Frame> path;
  const auto shows_it = [&](const State& state) {
    if (ending_of(task, state) != nullptr) return false;
    const auto [entry, is_new] = is_on_path.try_emplace(state, true);
    if (!is_new) return entry->second;
    budget.require();
    path.push_back({&entry->second, moves_from(task, state)});
    // Most loops are a move and its undoing, and depth first alone may be long in trying the second.
    const auto leads_back = [&](const Move& move) {
      const auto known = is_on_path.find(move.next);
      return known != is_on_path.end() && known->second;
    };
    return path.back().untried.empty() || std::ranges::any_of(path.back().untried, leads_back);
  };
  if (shows_it(start)) return true;
  while (!path.empty() && is_on_path.size() < kMostStates) {
    if (path.back().untried.empty()) {
      *path.back().is_on_path = false;
      path.pop_back();
      continue;
    }
    const State next = std::move(path.back().untried.back().next);
    path.back().untried.pop_back();
    if (shows_it(next)) return true;
  }
  return false;
}

}  // namespace clew
