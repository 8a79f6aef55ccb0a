// The most that this machine can do: independent, prefetched random reads of a table, on every core.
// Usage: clew_probe_limit BYTES. Prints probes a second.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>

#include "support/pages.hpp"
#include "support/workers.hpp"

int main(int argc, char** argv) {
  constexpr std::size_t kProbesEach = 50'000'000;
  constexpr std::size_t kAhead = 32;
  if (argc != 2) return 2;
  const std::size_t words = std::stoull(argv[1]) / sizeof(std::uint64_t) + 1;
  const clew::PageArray<std::uint64_t> table(words);
  std::fill_n(table.data(), words, 1);
  clew::Workers workers(0);
  workers.run([](unsigned /*worker*/) {});

  std::atomic<std::uint64_t> probes = 0;
  const auto began = std::chrono::steady_clock::now();
  workers.run([&](unsigned worker) {
    const std::uint64_t* const slots = table.data();
    std::array<std::size_t, kAhead> pending{};
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < kProbesEach; ++i) {
      sum += slots[pending[i % kAhead]];
      std::uint64_t mixed = (i + worker * kProbesEach) * 0x9E3779B97F4A7C15;
      mixed = (mixed ^ mixed >> 32) * 0xE7037ED1A0B428DB;
      __builtin_prefetch(&slots[pending[i % kAhead] = (mixed >> 32) * words >> 32]);
    }
    probes += sum;
  });
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - began;
  fmt::print("{:.0f}\n", static_cast<double>(probes.load()) / seconds.count());
  return 0;
}
