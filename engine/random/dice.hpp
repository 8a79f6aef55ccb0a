#pragma once

// The random numbers of a walk. Each is SplitMix64's hash of a counter, so it depends only on the seed, the
// run, the die and how many numbers that die has given, and is the same on every machine.

#include <cstddef>
#include <cstdint>
#include <span>

namespace clew {

/// The luck of one move.
class Roll {
 public:
  static constexpr std::uint64_t kStride = 0x9E3779B97F4A7C15;

  explicit Roll(std::uint64_t counter) : counter_(counter) {}

  /// Each gives a number below `total`. Its chance is within 2^-64 of 1 / total.
  [[nodiscard]] std::uint64_t pick(std::uint64_t total) const { return scaled(hash(counter_), total); }
  /// It takes no number from the die, so a case that gains an outcome shifts no later pick.
  [[nodiscard]] std::uint64_t outcome(std::uint64_t total) const {
    return scaled(hash(hash(counter_) + kStride), total);
  }

  [[nodiscard]] static std::uint64_t hash(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

 private:
  // Unlike a remainder, this keeps a high roll high when the total changes.
  static std::uint64_t scaled(std::uint64_t number, std::uint64_t total) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(number) * total >> 64);
  }

  std::uint64_t counter_;
};

class Dice {
 public:
  Dice() = default;
  /// `counters` has room for each die, and must outlive this.
  explicit Dice(std::span<std::uint64_t> counters) : counters_(counters) {}

  /// Begins a walk.
  void start(std::uint64_t seed, std::uint64_t run) {
    // Hashing twice puts neighbouring seeds and runs far apart. A walk has fewer than 2^32 moves, so its
    // dice never meet.
    const std::uint64_t origin = Roll::hash(Roll::hash(seed + Roll::kStride) + run * Roll::kStride);
    for (std::uint64_t die = 0; die < counters_.size(); ++die)
      counters_[die] = origin + (die << 32) * Roll::kStride;
  }

  Roll roll(std::uint8_t die) { return Roll(counters_[die] += Roll::kStride); }

 private:
  std::span<std::uint64_t> counters_;
};

}  // namespace clew
