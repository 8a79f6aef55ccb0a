#pragma once

// The random numbers of a walk. Each is SplitMix64's hash of a counter, so it depends only on the seed, the
// run, the die and how many numbers that die has given, and is the same on every machine.

#include <cstdint>
#include <span>

namespace clew {

/// The luck of one move.
class Roll {
 public:
  static constexpr std::uint64_t kStride = 0x9E3779B97F4A7C15;

  explicit Roll(std::uint64_t counter) : counter_(counter) {}

  /// A number below `total`. Its chance is within 2^-64 of 1 / total. Unlike a remainder, this keeps a high
  /// roll high when the total changes.
  [[nodiscard]] std::uint64_t pick(std::uint64_t total) const {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(hash(counter_)) * total >> 64);
  }
  /// One of `items`, some of which must have a weight.
  template <class Items, class WeightOf>
  [[nodiscard]] const auto& pick_among(const Items& items, const WeightOf& weight_of) const {
    std::uint64_t total = 0;
    for (const auto& item : items) total += weight_of(item);
    auto item = items.begin();
    for (std::uint64_t left = pick(total); left >= weight_of(*item); ++item) left -= weight_of(*item);
    return *item;
  }
  /// It takes no number from the die, so a case that gains an outcome shifts no later pick.
  [[nodiscard]] Roll for_outcome() const { return Roll(hash(counter_) + kStride); }
  [[nodiscard]] std::uint64_t outcome(std::uint64_t total) const { return for_outcome().pick(total); }

  [[nodiscard]] static std::uint64_t hash(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

 private:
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
