// A deliberate race between two workers. ThreadSanitizer must report it: that shows that hiding oneTBB's
// internals from the sanitizer has not hidden clew's own code too.

#include <atomic>
#include <chrono>
#include <thread>

#include "support/workers.hpp"

int main() {
  clew::Workers workers(2);
  volatile unsigned shared = 0;
  std::atomic<int> arrived = 0;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  workers.run([&](unsigned worker) {
    arrived.fetch_add(1, std::memory_order_relaxed);
    while (arrived.load(std::memory_order_relaxed) < 2 && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::yield();
    }
    for (int write = 0; write < 100'000; ++write) shared = worker;
  });
  return 0;
}
