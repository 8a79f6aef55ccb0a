#include "support/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <sched.h>

#include <exception>
#include <optional>
#include <thread>
#include <utility>

#include "support/machine.hpp"

#ifdef CLEW_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace clew {
namespace {

// Debian's oneTBB is not instrumented, so ThreadSanitizer cannot see it order a fork or a join. This
// file alone is built without the sanitizer, and these two calls tell it of exactly those two edges.
#ifdef CLEW_THREAD_SANITIZER
void announce_release(void* edge) { __tsan_release(edge); }
void announce_acquire(void* edge) { __tsan_acquire(edge); }
#else
void announce_release(void* /*edge*/) {}
void announce_acquire(void* /*edge*/) {}
#endif

// Asking oneTBB would start it up, which costs more than checking a small tale.
unsigned usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

struct Workers::Arena {
  explicit Arena(unsigned count) : threads(static_cast<int>(count)), failures(count) {
    if (count > usable_cores()) oversubscribe.emplace(tbb::global_control::max_allowed_parallelism, count);
  }

  std::optional<tbb::global_control> oversubscribe;
  tbb::task_arena threads;
  std::vector<std::exception_ptr> failures;
  char fork = 0;
  char join = 0;
};

Workers::Workers(unsigned count) : count_(count == 0 ? cores_within_quota(usable_cores()) : count) {}

Workers::~Workers() = default;

void Workers::start_log(std::function<double()> clock) {
  clock_ = std::move(clock);
  log_ = {std::vector<std::vector<Interval>>(count_)};
}

Workers::Log Workers::take_log() {
  clock_ = nullptr;
  return std::exchange(log_, {});
}

void Workers::run(const std::function<void(unsigned)>& work) {
  if (count_ == 1) return work(0);
  if (!arena_) arena_ = std::make_unique<Arena>(count_);
  Arena& arena = *arena_;
  const auto guarded = [&](unsigned worker) {
    announce_acquire(&arena.fork);
    try {
      const double began = clock_ ? clock_() : 0;
      work(worker);
      if (clock_) log_.workers[worker].push_back({began, clock_()});
    } catch (...) {
      arena.failures[worker] = std::current_exception();
    }
    announce_release(&arena.join);
  };
  const double forked = clock_ ? clock_() : 0;
  announce_release(&arena.fork);
  // The static partitioner tends to give a worker the same core each time, and so a warm cache.
  arena.threads.execute([&] { tbb::parallel_for(0U, count_, guarded, tbb::static_partitioner()); });
  announce_acquire(&arena.join);
  if (clock_) log_.shared_seconds += clock_() - forked;

  std::exception_ptr first;
  for (std::exception_ptr& failure : arena.failures) {
    if (failure) first = std::exchange(failure, nullptr);
  }
  if (first) std::rethrow_exception(first);
}

}  // namespace clew
