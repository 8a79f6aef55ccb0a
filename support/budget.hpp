#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <string_view>

namespace clew {

/// Why a run ended early.
enum class Stop { none, time, memory, interrupt, capacity, disk };

/// As reports give it.
[[nodiscard]] const char* name_of(Stop stop);
[[nodiscard]] Stop stop_named(std::string_view name);

/// Thrown by work that has nothing to show unless it finishes.
struct OutOfBudget {};

struct Progress {
  std::string_view phase;  ///< A string literal.
  std::uint64_t states = 0;
  std::uint64_t depth = 0;
  double seconds = 0;
  std::uint64_t resident_bytes = 0;
};

struct Limits {
  std::optional<double> seconds;
  /// Resident bytes of the whole process. What the machine or its cgroup has left always applies too.
  std::optional<std::uint64_t> bytes;
  /// Counts interrupts. The first ends the search, the second the explanation of what it found.
  const std::atomic<int>* interrupts = nullptr;
  /// Called many times a second, from any thread, but from one at a time.
  std::function<void(const Progress&)> on_progress;
  /// When the clock started, if it is shared with an earlier budget.
  std::optional<std::chrono::steady_clock::time_point> began;
  bool allows_grace = true;
};

/// Watches one run's time, memory and interrupts. Long loops ask it, and stop by themselves.
class Budget {
 public:
  explicit Budget(Limits limits = {});

  /// Whether work must stop now. Costs a clock reading; safe from any thread.
  [[nodiscard]] bool exhausted();
  /// Throws OutOfBudget if it must, or if `bytes` more cannot be had.
  void require(std::uint64_t bytes = 0) {
    if (!affords(bytes)) stop(Stop::memory);
    if (exhausted()) throw OutOfBudget{};
  }
  /// Whether `bytes` more can be touched. Safe from any thread.
  [[nodiscard]] bool affords(std::uint64_t bytes);
  /// How many that is at most. Safe from any thread.
  [[nodiscard]] std::uint64_t spare_bytes();
  /// Lowers the memory limit, or with nothing lifts that again. Not while other threads are at work.
  void cap(std::optional<std::uint64_t> bytes) { cap_ = bytes; }
  /// For work that plans its memory: less of the limit is kept against surprises. Not while other threads are
  /// at work.
  void trust_plan() { is_planned_ = true; }
  /// Forgets a stop, for work that starts again in another way. Not while other threads are at work.
  void resume();
  /// Keeps `bytes` of the limit free until grace is granted. Not while other threads are at work.
  void hold_back(std::uint64_t bytes) { held_back_ = bytes; }
  /// Stops the run for a reason that the caller found. Safe from any thread.
  void stop(Stop reason);
  /// After the first stop, allows a little more time and memory to work out what is known.
  /// Returns whether it did.
  bool grant_grace();

  /// Whether more than half of the grace is spent.
  [[nodiscard]] bool is_late() const { return seconds() > late_at_; }

  /// Runs `work`, and once more if it is the first to run out and grace is granted. Returns whether it
  /// finished.
  bool attempt(const std::function<void()>& work);

  /// The first reason for which the run was stopped.
  [[nodiscard]] Stop reason() const { return reason_.load(std::memory_order_relaxed); }
  [[nodiscard]] double seconds() const;
  [[nodiscard]] const Limits& limits() const { return limits_; }

  /// The most resident memory seen since the last call. Not while other threads are at work.
  [[nodiscard]] std::uint64_t take_peak_bytes();

  /// For progress. Not while other threads are at work.
  void enter(std::string_view phase) { progress_.phase = phase; }
  void reach_depth(std::uint64_t depth) { progress_.depth = depth; }
  /// For progress. Safe from any thread.
  void count_states(std::uint64_t states) { states_.store(states, std::memory_order_relaxed); }

 private:
  void poll(double now);
  [[nodiscard]] std::uint64_t byte_ceiling(std::uint64_t resident);

  Limits limits_;
  std::chrono::steady_clock::time_point began_;
  std::uint64_t held_back_ = 0;
  std::optional<std::uint64_t> cap_;
  bool is_planned_ = false;
  bool in_grace_ = false;
  double late_at_ = std::numeric_limits<double>::infinity();
  // These publish nothing but their own values.
  std::atomic<Stop> reason_ = Stop::none;
  std::atomic<bool> exhausted_ = false;
  std::atomic<double> next_poll_;
  std::atomic<std::uint64_t> states_ = 0;

  std::mutex mutex_;  // Guards what follows.
  Progress progress_;
  std::uint64_t peak_bytes_ = 0;
  std::uint64_t machine_bytes_ = 0;
  double next_machine_reading_ = 0;
};

}  // namespace clew
