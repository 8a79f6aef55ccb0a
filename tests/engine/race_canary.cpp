// A deliberate race between two workers. ThreadSanitizer must report it: that shows that hiding oneTBB's
// internals from the sanitizer has not hidden clew's own code too.

#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

#include "support/workers.hpp"

int main() {
  clew::Workers workers(2);
  alignas(clew::kThreadAlignment) static volatile unsigned shared = 0;
  std::atomic<unsigned> writes = 0;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  const auto wait_for = [&](unsigned count) {
    while (writes.load(std::memory_order_relaxed) < count) {
      if (std::chrono::steady_clock::now() > deadline) {
        std::puts("the two workers never ran at the same time");
        return;
      }
      std::this_thread::yield();
    }
  };
  // The writes take turns, because the sanitizer can miss two that happen in the same instant. Relaxed
  // atomics order nothing, so it is still a race.
  workers.run([&](unsigned worker) {
    wait_for(worker);
    shared = worker;
    writes.fetch_add(1, std::memory_order_relaxed);
    wait_for(2);
  });
  return shared < 2 ? 0 : 1;
}
