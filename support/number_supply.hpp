#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "support/workers.hpp"

namespace clew {

/// The numbers from `begin` up to `end`.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

/// Hands out numbers in blocks, so that threads seldom meet at the counter. Block 0 is the owner's.
class NumberSupply {
 public:
  explicit NumberSupply(std::uint32_t block) : next_(block), capacity_(block), block_(block) {}

  [[nodiscard]] std::uint32_t block() const { return block_; }
  /// The largest capacity at which each number, followed by `spare_bits` more, fits in 32 bits.
  [[nodiscard]] std::size_t most(unsigned spare_bits = 0) const {
    return (std::size_t{0xFFFFFFFF} >> spare_bits) / block_ * block_;
  }

  /// Fills `hand` with a new block, unless the capacity is used up. Safe from any thread.
  bool refill(Range& hand) {
    const std::size_t first = next_.fetch_add(block_, std::memory_order_relaxed);
    if (first >= capacity_) return false;
    hand = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(first + block_)};
    return true;
  }

  /// Every number handed out is below this.
  [[nodiscard]] std::size_t taken() const {
    return std::min(next_.load(std::memory_order_relaxed), capacity_);
  }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// Not while other threads are at work.
  void grow(std::size_t capacity) {
    next_.store(taken(), std::memory_order_relaxed);
    capacity_ = capacity / block_ * block_;
  }

 private:
  alignas(kThreadAlignment) std::atomic<std::size_t> next_;  // Publishes nothing.
  std::size_t capacity_;
  std::uint32_t block_;
};

}  // namespace clew
