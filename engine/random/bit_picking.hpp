#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace clew {

/// Counts the set bits of a word and finds the nth, with no branch and no instruction that some x86-64 lacks.
/// See Vigna, "Broadword implementation of rank/select queries".
class SetBits {
 public:
  explicit SetBits(std::uint64_t bits) : bits_(bits) {
    bits -= bits >> 1 & 0x55 * kEachByte;
    bits = (bits & 0x33 * kEachByte) + (bits >> 2 & 0x33 * kEachByte);
    running_ = ((bits + (bits >> 4)) & 0x0F * kEachByte) * kEachByte;
  }

  [[nodiscard]] std::uint64_t count() const { return running_ >> 56; }

  /// The position of the set bit that has `rank` below it.
  [[nodiscard]] unsigned nth(std::uint64_t rank) const {
    const std::uint64_t beyond = (running_ + (0x7F - rank) * kEachByte) & 0x80 * kEachByte;
    const unsigned shift = static_cast<unsigned>(std::countr_zero(beyond | std::uint64_t{1} << 63)) - 7;
    return shift + kWithinByte[bits_ >> shift & 0xFF][rank - (running_ << 8 >> shift & 0xFF)];
  }

 private:
  static constexpr std::uint64_t kEachByte = 0x0101010101010101;
  static constexpr auto kWithinByte = [] {
    std::array<std::array<std::uint8_t, 8>, 256> positions{};
    for (unsigned byte = 0; byte < positions.size(); ++byte) {
      for (unsigned left = byte, rank = 0; left != 0; left &= left - 1) {
        positions[byte][rank++] = static_cast<std::uint8_t>(std::countr_zero(left));
      }
    }
    return positions;
  }();

  std::uint64_t bits_;
  std::uint64_t running_;  ///< Each byte counts the set bits up to its own last.
};

}  // namespace clew
