#include "engine/plain_search.hpp"

#include <algorithm>
#include <map>

#include "engine/search.hpp"

namespace clew {
namespace {

/// Depth first, for a loop or a state with no move. `is_on_path` has each state that was met.
bool finds_endless_play(const Task& task, const State& state, std::map<State, bool>& is_on_path,
                        Budget& budget) {
  constexpr std::size_t kMostStates = 4000;
  if (ending_of(task, state) != nullptr) return false;
  const auto [entry, is_new] = is_on_path.try_emplace(state, true);
  if (!is_new) return entry->second;
  budget.require();
  std::vector<Move> untried = moves_from(task, state);
  // Most loops are a move and its undoing, and depth first alone may be long in trying the second.
  const auto leads_back = [&](const Move& move) {
    const auto known = is_on_path.find(move.next);
    return known != is_on_path.end() && known->second;
  };
  if (untried.empty() || std::ranges::any_of(untried, leads_back)) return true;
  for (; !untried.empty() && is_on_path.size() < kMostStates; untried.pop_back()) {
    if (finds_endless_play(task, untried.back().next, is_on_path, budget)) return true;
  }
  entry->second = false;
  return false;
}

}  // namespace

std::vector<bool> PlainSpace::reaching(std::vector<bool> goals) const {
  std::vector<std::vector<std::size_t>> sources(states.size());
  for (const Edge& edge : edges) sources[edge.to].push_back(edge.from);
  return reachable_from(
      std::move(goals), [&](std::size_t state) -> auto& { return sources[state]; });
}

std::optional<PlainSpace> plain_search(const Task& task, const State& start, std::size_t max_states,
                                       Budget* budget) {
  PlainSpace space;
  Search search(start, {.budget = budget});
  const auto successors = [&](const State& state) { return transitions_of(moves_from(task, state)); };
  const auto note = [&](std::size_t from, Choice choice, std::size_t to) {
    space.edges.push_back({from, to, choice.action});
  };
  while (search.expand_next(successors, note)) {
    if (search.size() > max_states) return std::nullopt;
  }
  for (std::size_t node = 0; node < search.size(); ++node) {
    space.states.push_back(search[node]);
    space.depths.push_back(search.depth(node));
  }
  return space;
}

bool is_shown_stuck(const Task& task, Requirement requirement, const State& start, Budget& budget) {
  if (requirement != Requirement::win_or_loss || std::ranges::all_of(task.endings, &Ending::won)) return true;
  std::map<State, bool> is_on_path;
  return finds_endless_play(task, start, is_on_path, budget);
}

}  // namespace clew
