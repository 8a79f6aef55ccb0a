#include "engine/explicit/audit.hpp"

#include <algorithm>
#include <atomic>

#include "worlds/model/interpreter.hpp"

namespace clew {
namespace {

// The interpreter is hundreds of times slower than the engine. Work is counted in actions tried, and
// these amounts come to a few milliseconds.
constexpr std::uint64_t kWorkForWhole = 4'000'000;
constexpr std::uint64_t kWorkForSample = 50'000;
constexpr std::uint64_t kMostWorkForSample = 200'000;
constexpr std::uint64_t kStatesForEachUnitOfWork = 64;

bool agrees(const SuccessorGenerator& generator, const StateGraph& space, const Run& run,
            std::uint32_t position) {
  const StateId id = space.graph.state(position);
  KeyReader key(space.cells);
  const Task& task = generator.task();
  const State state = generator.layout().unpack(key(id));
  const Ending* ending = ending_of(task, state);
  if (space.won.contains(id) != (ending != nullptr && ending->won) ||
      space.lost.contains(id) != (ending != nullptr && !ending->won)) {
    return false;
  }
  const std::vector<Move> moves = moves_from(task, state);
  return moves == moves_from(task, state) &&
         std::ranges::equal(moves, space.graph.row(run, position), [&](const Move& move, StateId target) {
           return move.next == generator.layout().unpack(key(target));
         });
}

}  // namespace

std::uint64_t audit_sample_size(const Task& task, std::uint64_t states) {
  const std::uint64_t work_per_state = task.actions.size() + 4 * task.variables.size();
  if (states <= kWorkForWhole / work_per_state) return states;
  const std::uint64_t work = std::min(kWorkForSample + states / kStatesForEachUnitOfWork, kMostWorkForSample);
  return std::min(states, 16 + work / work_per_state);
}

Audit audit(const SuccessorGenerator& generator, const StateGraph& space, bool whole, Sweeper& sweeper) {
  const std::span<const Run> runs = space.graph.runs();
  std::vector<std::uint64_t> states_before{0};
  for (const Run& run : runs) {
    states_before.push_back(states_before.back() + (run.is_expanded() ? run.positions.size() : 0));
  }
  const std::uint64_t states = states_before.back();
  const std::uint64_t sample = whole ? states : audit_sample_size(generator.task(), states);

  std::atomic<bool> agreed = true;  // Publishes nothing.
  sweeper.workers().for_each(sample, states > 1024, [&](std::uint64_t item, unsigned /*worker*/) {
    sweeper.budget().require();
    const std::uint64_t position = item * states / sample;
    const auto holder = std::ranges::upper_bound(states_before, position) - 1;
    const Run& run = runs[static_cast<std::size_t>(holder - states_before.begin())];
    if (!agrees(generator, space, run,
                static_cast<std::uint32_t>(run.positions.begin + position - *holder))) {
      agreed.store(false, std::memory_order_relaxed);
    }
  });
  return {sample, agreed.load()};
}

}  // namespace clew
