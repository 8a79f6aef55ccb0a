#include "engine/heuristic/greedy_win.hpp"

#include <map>

#include "engine/analysis/relaxed_game.hpp"
#include "engine/search.hpp"

namespace clew {
namespace {

// About a tenth of a second.
constexpr std::uint64_t kMostSteps = 2'000'000;

std::optional<Trace> search_greedily(const Task& task, Effort& effort) {
  const FlatModel flat = flatten(task, effort);
  const RuleIndex index(flat);
  const RelaxedGame relaxed(flat);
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
    const auto distance = relaxed.play(state).win_distance;
    if (!distance) return std::nullopt;
    return *distance * ++alike[{*distance, flat.room ? state[*flat.room] : 0}];
  };
  Search search(task.start);
  const auto win =
      search.best_first([&](const State& state) { return transitions_of(index.moves_from(state)); },
                        [&](const State& state) { return has_met_a_win && is_won(state); }, rank);
  return win ? std::optional(search.trace_to(*win)) : std::nullopt;
}

}  // namespace

std::optional<Trace> find_any_win(const Task& task, Budget& budget) {
  Effort effort(budget, [](const Effort& spent) { return spent.work() < kMostSteps; });
  try {
    return search_greedily(task, effort);
  } catch (const Outpaced&) {
    return std::nullopt;
  }
}

}  // namespace clew
