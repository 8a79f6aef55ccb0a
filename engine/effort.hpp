#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>

#include "support/budget.hpp"

namespace clew {

/// Thrown to end an engine's turn. Unlike OutOfBudget, it leaves nothing to report.
struct Outpaced {};

/// Counts one thread's work in steps of some tens of nanoseconds. Whatever is decided by this count, and not
/// by the clock, is decided alike in every run.
class Effort {
 public:
  struct OverCeiling {};
  /// While it lasts, OverCeiling is thrown once `steps` more are spent.
  class Ceiling {
   public:
    Ceiling(Effort& effort, std::uint64_t steps) : effort_(effort) { effort.ceiling_ = effort.work_ + steps; }
    Ceiling(const Ceiling&) = delete;
    Ceiling& operator=(const Ceiling&) = delete;
    ~Ceiling() { effort_.ceiling_ = kNoCeiling; }

   private:
    Effort& effort_;
  };

  /// `may_go_on` is asked now and then; if it says no, Outpaced is thrown.
  explicit Effort(Budget& budget, std::function<bool(const Effort&)> may_go_on = {})
      : budget_(budget), may_go_on_(std::move(may_go_on)) {}

  void spend(std::uint64_t steps) {
    if ((work_ += steps) >= next_check_) [[unlikely]] {
      check();
    }
  }
  /// Notes that the world has at least this many states.
  void know_of(double states) { states_known_ = std::max(states_known_, states); }

  /// From now on, only the budget stops the work.
  void always_go_on() { may_go_on_ = nullptr; }

  [[nodiscard]] Budget& budget() const { return budget_; }
  [[nodiscard]] std::uint64_t work() const { return work_; }
  [[nodiscard]] double states_known() const { return states_known_; }

 private:
  static constexpr std::uint64_t kNoCeiling = std::numeric_limits<std::uint64_t>::max();

  [[gnu::noinline]] void check() {
    constexpr std::uint64_t kStepsBetweenChecks = 2048;
    next_check_ = work_ + kStepsBetweenChecks;
    budget_.count_states(static_cast<std::uint64_t>(std::min(states_known_, 1e19)));
    budget_.require();
    if (may_go_on_ && !may_go_on_(*this)) throw Outpaced{};
    if (work_ > ceiling_) throw OverCeiling{};
  }

  Budget& budget_;
  std::function<bool(const Effort&)> may_go_on_;
  std::uint64_t work_ = 0;
  std::uint64_t next_check_ = 0;
  std::uint64_t ceiling_ = kNoCeiling;
  double states_known_ = 0;
};

}  // namespace clew
