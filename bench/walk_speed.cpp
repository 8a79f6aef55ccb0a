// Moves a second of random walks: on the plain interpreter, compiled, and compiled on two threads.
// Usage: clew_walk_speed WORLD ROUNDS. Prints a line of JSON for each round, in which the three take turns.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <string>

#include "engine/random/random_walker.hpp"
#include "support/workers.hpp"
#include "worlds/formats.hpp"

namespace clew {
namespace {

constexpr std::uint64_t kSeed = 1;
constexpr double kSecondsEach = 0.5;
// A longer walk would take the interpreter seconds in a large world.
constexpr std::uint32_t kMostMoves = 10'000;
// Each is then about as long as a block of `clew simulate`.
constexpr std::size_t kBatches = 64;

struct Timing {
  double moves;
  double seconds;
  double cpu_seconds;

  [[nodiscard]] double rate() const { return moves / seconds; }
};

template <class Work>
Timing timed(const Work& work) {
  const std::clock_t cpu_began = std::clock();
  const auto began = std::chrono::steady_clock::now();
  const auto moves = static_cast<double>(work());
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - began;
  return {moves, seconds.count(), static_cast<double>(std::clock() - cpu_began) / CLOCKS_PER_SEC};
}

/// Doubles the count until `walk(count)` takes long enough to time.
template <class Work>
std::uint64_t count_to_time(const Work& walk) {
  std::uint64_t count = 1;
  while (timed([&] { return walk(count); }).cpu_seconds < kSecondsEach / 2) count *= 2;
  return 2 * count;
}

int compare_speeds(const std::string& path, int rounds) {
  Diagnostics ignored;
  const std::optional<World> world = read_world(path, {}, ignored);
  if (!world) {
    fmt::print(stderr, "{} cannot be read\n", path);
    return 2;
  }
  const WalkRules rules{.task = *world, .max_moves = kMostMoves};
  const auto plainly = [&](std::uint64_t runs) {
    std::uint64_t moves = 0;
    for (std::uint64_t run = 0; run < runs; ++run) moves += walk_plainly(rules, kSeed, run).moves;
    return moves;
  };
  const auto in_batches = [](const RandomWalker& walker, Workers& workers, std::uint64_t batch_size) {
    PerWorker<std::uint64_t> moves(workers.count());
    workers.for_each(kBatches, true, [&](std::size_t batch, unsigned worker) {
      walker.walk(kSeed, batch * batch_size, batch_size,
                  [&sum = moves[worker]](std::uint64_t /*run*/, const Walk& walk) { sum += walk.moves; });
    });
    std::uint64_t total = 0;
    moves.for_each([&](std::uint64_t sum) { total += sum; });
    return total;
  };

  Workers one(1);
  Workers two(2);
  const RandomWalker walker(rules);
  in_batches(walker, two, 1);
  const std::uint64_t plain_runs = count_to_time(plainly);
  const std::uint64_t batch_size =
      count_to_time([&](std::uint64_t size) { return in_batches(walker, one, size); });
  bool agrees = true;
  walker.walk(kSeed, 0, plain_runs, [&](std::uint64_t run, const Walk& walk) {
    agrees = agrees && walk == walk_plainly(rules, kSeed, run);
  });
  if (!agrees) {
    fmt::print(stderr, "{}: the compiled walks differ from the interpreter's\n", path);
    return 2;
  }

  for (int round = 0; round < rounds; ++round) {
    const Timing plain = timed([&] { return plainly(plain_runs); });
    const Timing alone = timed([&] { return in_batches(walker, one, batch_size); });
    const Timing shared = timed([&] { return in_batches(walker, two, batch_size); });
    const Timing cold = timed([&] { return in_batches(RandomWalker(rules), one, batch_size); });
    fmt::print(R"({{"length": {:.1f}, "plain": {:.0f}, "one": {:.0f}, "two": {:.0f}, "cold": {:.0f}, )"
               R"("plain_cpu": {:.0f}, "one_cpu": {:.0f}, "two_cpu": {:.0f}}})"
               "\n",
               alone.moves / static_cast<double>(kBatches * batch_size), plain.rate(), alone.rate(),
               shared.rate(), cold.rate(), plain.moves / plain.cpu_seconds, alone.moves / alone.cpu_seconds,
               shared.moves / shared.cpu_seconds);
  }
  return 0;
}

}  // namespace
}  // namespace clew

int main(int argc, char** argv) { return argc == 3 ? clew::compare_speeds(argv[1], std::stoi(argv[2])) : 2; }
