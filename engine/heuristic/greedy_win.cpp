#include "engine/heuristic/greedy_win.hpp"

#include <map>
#include <set>

#include "engine/analysis/relaxed_game.hpp"
#include "engine/visits.hpp"

namespace clew {
namespace {

// About a tenth of a second.
constexpr std::uint64_t kMostSteps = 2'000'000;

std::optional<Trace> search(const Task& task, Effort& effort) {
  const FlatModel flat = flatten(task, effort);
  const RuleIndex index(flat);
  const RelaxedGame relaxed(flat);
  std::set<State> seen{task.start};
  std::vector<Visit<State>> visits{{&*seen.begin(), 0, {}}};
  // Dropping things makes countless states that look as good, so one is put back for each like it that came
  // before.
  std::map<std::pair<double, Value>, double> alike;
  for (std::set<std::pair<double, std::size_t>> open{{0, 0}}; !open.empty();) {
    const std::size_t from = open.extract(open.begin()).value().second;
    const std::vector<Move> moves = index.moves_from(*visits[from].place);
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const auto [to, is_new] = seen.insert(moves[i].next);
      if (!is_new) continue;
      visits.push_back({&*to, from, choice_among(moves, i)});
      if (const Ending* ending = ending_of(task, *to); ending != nullptr && ending->won) {
        return trace_to(visits, visits.size() - 1);
      }
      effort.spend(1 + (flat.rules.size() + to->size()) / 4);
      if (const auto distance = relaxed.play(*to).win_distance) {
        open.emplace(*distance * ++alike[{*distance, flat.room ? (*to)[*flat.room] : 0}], visits.size() - 1);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Trace> find_any_win(const Task& task, Budget& budget) {
  Effort effort(budget, [](const Effort& spent) { return spent.work() < kMostSteps; });
  try {
    return search(task, effort);
  } catch (const Outpaced&) {
    return std::nullopt;
  }
}

}  // namespace clew
