#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace clew {

/// A stretch of a run, in seconds from its start.
struct Interval {
  double begin = 0;
  double end = 0;
};

/// Keeps one thread's data off the cache lines of its neighbours, and of the line fetched with each.
inline constexpr std::size_t kThreadAlignment = 128;

/// One T for each worker, no two on the same cache line.
template <class T>
class PerWorker {
 public:
  explicit PerWorker(unsigned workers) : slots_(workers) {}
  PerWorker(unsigned workers, const T& initial) : slots_(workers, Slot{initial}) {}

  T& operator[](unsigned worker) { return slots_[worker].value; }
  template <class Visit>
  void for_each(const Visit& visit) {
    for (Slot& slot : slots_) visit(slot.value);
  }

 private:
  struct alignas(kThreadAlignment) Slot {
    T value{};
  };
  std::vector<Slot> slots_;
};

/// Empties each worker's list into one.
template <class T>
[[nodiscard]] std::vector<T> gather(PerWorker<std::vector<T>>& lists) {
  std::vector<T> all;
  lists.for_each([&](std::vector<T>& list) {
    all.insert(all.end(), list.begin(), list.end());
    list = {};
  });
  return all;
}

/// Fork and join on oneTBB. No thread is started until work is first shared, so small worlds pay nothing.
class Workers {
 public:
  /// `count` 0 means one for each core that this process may use.
  explicit Workers(unsigned count);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  [[nodiscard]] unsigned count() const { return count_; }

  /// Calls `work(worker)` once for each worker, and returns when all are done.
  ///
  /// The calls may run one after another, so none may wait for another. What was written before is
  /// visible to them, and what they write is visible after. An exception from one is thrown here.
  void run(const std::function<void(unsigned worker)>& work);

  /// Calls `work(item, worker)` for each item below `items`. Each worker starts on its own stretch of them,
  /// the same each time, and then helps with the others. With `share` false it all runs on this thread, which
  /// is faster for a few microseconds of work.
  template <class Work>
  void for_each(std::size_t items, bool share, const Work& work) {
    if (!share || count_ == 1 || items < 2) {
      for (std::size_t item = 0; item < items; ++item) work(item, 0U);
      return;
    }
    const std::size_t grain = std::clamp<std::size_t>(items / (std::size_t{count_} * 16), 1, 64);
    struct alignas(kThreadAlignment) Cursor {
      std::atomic<std::size_t> taken = 0;  // Publishes nothing.
    };
    std::vector<Cursor> cursors(count_);
    run([&](unsigned worker) {
      for (unsigned offset = 0; offset < count_; ++offset) {
        const std::size_t owner = (worker + offset) % count_;
        const std::size_t begin = items * owner / count_;
        const std::size_t end = items * (owner + 1) / count_;
        for (std::size_t first = 0;
             (first = begin + cursors[owner].taken.fetch_add(grain, std::memory_order_relaxed)) < end;) {
          for (std::size_t item = first; item < std::min(first + grain, end); ++item) work(item, worker);
        }
      }
    });
  }

  /// When each worker was at shared work, and for how long any was.
  struct Log {
    std::vector<std::vector<Interval>> workers;
    double shared_seconds = 0;
  };
  /// Keeps a log by `clock` until it is taken.
  void start_log(std::function<double()> clock);
  [[nodiscard]] Log take_log();

 private:
  struct Arena;
  unsigned count_;
  std::unique_ptr<Arena> arena_;
  std::function<double()> clock_;
  Log log_;
};

}  // namespace clew
