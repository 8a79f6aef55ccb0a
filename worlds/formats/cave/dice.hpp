#pragma once

#include <cstdint>

namespace clew::cave {

/// Release 1.7's random numbers. A seeded log replays only if they are drawn in the game's own order.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : next_(seed % kModulus) {}

  /// A number from 0 to `count` - 1.
  std::size_t below(std::size_t count) {
    const std::uint64_t drawn = next_;
    next_ = (kMultiplier * next_ + kIncrement) % kModulus;
    return count * drawn / kModulus;
  }

  bool chance(std::size_t percent) { return below(100) < percent; }

 private:
  static constexpr std::uint64_t kMultiplier = 1093;
  static constexpr std::uint64_t kIncrement = 221587;
  static constexpr std::uint64_t kModulus = 1 << 20;

  std::uint64_t next_;
};

}  // namespace clew::cave
