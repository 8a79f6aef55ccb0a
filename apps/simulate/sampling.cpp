#include "apps/simulate/sampling.hpp"

#include <algorithm>
#include <atomic>
#include <deque>

#include "engine/random/random_walker.hpp"

namespace clew::simulation {
namespace {

// A block is never left half done, since the runs that end first are not a fair sample. So it is sized by the
// clock: long enough to cost nothing, and short enough for Ctrl-C.
constexpr double kBlockSeconds = 0.01;
constexpr std::uint64_t kFewestRunsInABlock = 8;
constexpr std::uint64_t kMostRunsInABlock = 1 << 15;

class Sampler {
 public:
  Sampler(const std::vector<Subject>& subjects, std::uint64_t runs, Budget& budget)
      : subjects_(subjects), runs_(runs), budget_(budget) {
    for (const Subject& subject : subjects) walkers_.emplace_back(subject.rules);
  }

  [[nodiscard]] Sample blank() const {
    Sample sample;
    for (const Subject& subject : subjects_)
      sample.tallies.emplace_back(subject.world, subject.outline, subject.findings);
    return sample;
  }

  /// One thread's part.
  [[nodiscard]] Sample work() {
    Sample sample = blank();
    std::vector<Partner> partners;
    for (std::uint64_t size = kFewestRunsInABlock; !budget_.exhausted();) {
      const std::uint64_t first = next_run_.fetch_add(size, std::memory_order_relaxed);
      if (first >= runs_) break;
      budget_.count_states(first);
      const double began = budget_.seconds();
      partners.resize(std::min(size, runs_ - first));
      play_block(first, partners, sample);
      const bool was_quick = budget_.seconds() - began < kBlockSeconds;
      size = std::clamp(was_quick ? size * 2 : size / 2, kFewestRunsInABlock, kMostRunsInABlock);
    }
    return sample;
  }

 private:
  void play_block(std::uint64_t first, std::vector<Partner>& partners, Sample& sample) const {
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
      Tally& tally = sample.tallies[i];
      walkers_[i].walk(subjects_[i].seed, first, partners.size(), [&](std::uint64_t run, const Walk& walk) {
        tally.add(walk);
        if (i == 0) {
          partners[run - first] = {result_of(walk), walk.moves, walk.rounds};
        } else {
          tally.compare(walk, partners[run - first]);
        }
      });
    }
    sample.runs += partners.size();
  }

  const std::vector<Subject>& subjects_;
  std::uint64_t runs_;
  Budget& budget_;
  std::deque<RandomWalker> walkers_;
  std::atomic<std::uint64_t> next_run_ = 0;  // Publishes nothing.
};

}  // namespace

Sample take_sample(const std::vector<Subject>& subjects, std::uint64_t runs, Workers& workers,
                   Budget& budget) {
  Sampler sampler(subjects, runs, budget);
  std::vector<Sample> parts(workers.count());
  workers.run([&](unsigned worker) { parts[worker] = sampler.work(); });
  Sample whole = sampler.blank();
  for (const Sample& part : parts) {
    whole.runs += part.runs;
    for (std::size_t i = 0; i < subjects.size(); ++i) whole.tallies[i] += part.tallies[i];
  }
  return whole;
}

}  // namespace clew::simulation
