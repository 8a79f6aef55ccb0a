#include "apps/simulate/sampling.hpp"

#include <algorithm>
#include <atomic>
#include <deque>

#include "engine/random/random_walker.hpp"

namespace clew::simulation {

std::vector<Tally> take_sample(const std::vector<Subject>& subjects, std::uint64_t runs, Workers& workers,
                               Budget& budget) {
  // A block is never left half done, since the runs that end first are not a fair sample. So it is sized by
  // the clock: long enough to cost nothing, and short enough for Ctrl-C.
  static constexpr double kBlockSeconds = 0.01;
  static constexpr std::uint64_t kFewestRunsInABlock = 8;
  static constexpr std::uint64_t kMostRunsInABlock = 1 << 15;

  std::deque<RandomWalker> walkers;
  for (const Subject& subject : subjects) walkers.emplace_back(subject.rules);
  const auto play_block = [&](std::uint64_t first, std::vector<Partner>& partners,
                              std::vector<Tally>& tallies) {
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      Tally& tally = tallies[i];
      walkers[i].walk(subjects[i].seed, first, partners.size(), [&](std::uint64_t run, const Walk& walk) {
        tally.add(walk);
        if (i == 0) {
          partners[run - first] = {result_of(walk), walk.moves, walk.rounds};
        } else {
          tally.compare(walk, partners[run - first]);
        }
      });
    }
  };

  std::atomic<std::uint64_t> next_run = 0;  // Publishes nothing.
  std::vector<std::vector<Tally>> parts(workers.count());
  workers.run([&](unsigned worker) {
    std::vector<Tally> tallies(subjects.begin(), subjects.end());
    std::vector<Partner> partners;
    for (std::uint64_t size = kFewestRunsInABlock; !budget.exhausted();) {
      const std::uint64_t first = next_run.fetch_add(size, std::memory_order_relaxed);
      if (first >= runs) break;
      budget.count_states(first);
      const double began = budget.seconds();
      partners.resize(std::min(size, runs - first));
      play_block(first, partners, tallies);
      const bool was_quick = budget.seconds() - began < kBlockSeconds;
      size = std::clamp(was_quick ? size * 2 : size / 2, kFewestRunsInABlock, kMostRunsInABlock);
    }
    parts[worker] = std::move(tallies);
  });
  for (std::size_t worker = 1; worker < parts.size(); ++worker) add_each(parts.front(), parts[worker]);
  return std::move(parts.front());
}

}  // namespace clew::simulation
