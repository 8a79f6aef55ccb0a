#include "support/budget.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "support/grace.hpp"
#include "support/machine.hpp"

namespace clew {
namespace {

constexpr double kPollSeconds = 0.002;
// Other programs come and go, so what the machine has left is read again now and then.
constexpr double kMachineReadingSeconds = 0.25;
constexpr std::uint64_t kMebibyte = 1 << 20;

}  // namespace

const char* name_of(Stop stop) {
  switch (stop) {
    case Stop::memory: return "memory";
    case Stop::interrupt: return "interrupt";
    case Stop::capacity: return "capacity";
    case Stop::disk: return "disk";
    default: return "time";
  }
}

Stop stop_named(std::string_view name) {
  for (const Stop stop : {Stop::time, Stop::memory, Stop::interrupt, Stop::disk}) {
    if (name == name_of(stop)) return stop;
  }
  return Stop::capacity;
}

Budget::Budget(Limits limits)
    : limits_(std::move(limits)),
      began_(limits_.began.value_or(std::chrono::steady_clock::now())),
      next_poll_(kPollSeconds) {}

double Budget::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

bool Budget::exhausted() {
  if (exhausted_.load(std::memory_order_relaxed)) return true;
  const double now = seconds();
  if (limits_.interrupts != nullptr &&
      limits_.interrupts->load() > (in_grace_ && reason() == Stop::interrupt ? 1 : 0)) {
    stop(Stop::interrupt);
  }
  if (limits_.seconds && now >= *limits_.seconds) stop(Stop::time);
  if (now >= next_poll_.load(std::memory_order_relaxed)) poll(now);
  return exhausted_.load(std::memory_order_relaxed);
}

void Budget::poll(double now) {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  next_poll_.store(now + kPollSeconds, std::memory_order_relaxed);
  progress_.resident_bytes = resident_bytes();
  peak_bytes_ = std::max(peak_bytes_, progress_.resident_bytes);
  if (const std::uint64_t ceiling = byte_ceiling(progress_.resident_bytes);
      progress_.resident_bytes > ceiling) {
    if (is_planned_) return_freed_memory();
    // Work in the grace follows no plan. It would fill the room, and the program's pages must come back.
    if (is_planned_ && !in_grace_) return_program_pages();
    if (resident_bytes() > ceiling) stop(Stop::memory);
  }
  progress_.seconds = now;
  progress_.states = states_.load(std::memory_order_relaxed);
  if (limits_.on_progress) limits_.on_progress(progress_);
}

std::uint64_t Budget::take_peak_bytes() { return std::max(std::exchange(peak_bytes_, 0), resident_bytes()); }

bool Budget::affords(std::uint64_t bytes) { return bytes < kMebibyte || bytes <= spare_bytes(); }

std::uint64_t Budget::spare_bytes() {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t resident = resident_bytes();
  return std::max(byte_ceiling(resident), resident) - resident;
}

std::uint64_t Budget::byte_ceiling(std::uint64_t resident) {
  if (const double now = seconds(); now >= next_machine_reading_) {
    next_machine_reading_ = now + kMachineReadingSeconds;
    machine_bytes_ = (resident + std::min(free_bytes(), std::uint64_t{1} << 62)) / 100 * 95;
  }
  const std::uint64_t limit =
      std::min({machine_bytes_, limits_.bytes.value_or(UINT64_MAX), cap_.value_or(UINT64_MAX)});
  // Held back: what threads touch between two polls, and what the explanation needs after a stop.
  const std::uint64_t reserve = std::min(limit / 4, 16 * kMebibyte + limit / 64);
  if (is_planned_) return limit - reserve / (in_grace_ ? 8 : 4);
  return limit - (in_grace_ ? reserve / 4 : reserve + std::min(held_back_, limit / 2));
}

void Budget::stop(Stop reason) {
  Stop none = Stop::none;
  reason_.compare_exchange_strong(none, reason, std::memory_order_relaxed);
  exhausted_.store(true, std::memory_order_relaxed);
}

void Budget::resume() {
  reason_.store(Stop::none, std::memory_order_relaxed);
  exhausted_.store(false, std::memory_order_relaxed);
  held_back_ = 0;
}

bool Budget::grant_grace() {
  if (reason() == Stop::none || !limits_.allows_grace || std::exchange(in_grace_, true)) return false;
  if (reason() == Stop::time || reason() == Stop::interrupt) {
    const double now = seconds();
    limits_.seconds = now + grace_after(now, reason());
    late_at_ = (now + *limits_.seconds) / 2;
  }
  exhausted_.store(false, std::memory_order_relaxed);
  return true;
}

bool Budget::attempt(const std::function<void()>& work) {
  do {
    try {
      work();
      return true;
    } catch (const std::bad_alloc&) {
      stop(Stop::memory);
    } catch (const OutOfBudget&) {
      continue;
    }
  } while (grant_grace());
  if (is_planned_) return_freed_memory();
  return false;
}

}  // namespace clew
