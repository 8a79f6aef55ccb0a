#pragma once

#include <cstdint>

namespace clew {

/// Without an instruction that not every x86-64 has, std::popcount is a call. This form vectorises.
[[nodiscard]] constexpr std::uint64_t count_bits(std::uint64_t word) {
  word -= word >> 1 & 0x5555555555555555;
  word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
  word = (word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F;
  word += word >> 8;
  word += word >> 16;
  return (word + (word >> 32)) & 0x7F;
}

}  // namespace clew
