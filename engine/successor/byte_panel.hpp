#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "engine/successor/guard_table.hpp"

namespace clew {

/// A Panel whose slices are the bytes of the key, which spares each a shift and a mask: four instructions
/// instead of ten. It is fast where fields keep within bytes, which makes keys too long for a search.
class BytePanel {
 public:
  using Table = std::array<std::uint64_t, 256>;
  using Tables = std::set<Table>;

  /// It shares what it can of `tables`, and adds to them while they are few. They must outlive it.
  BytePanel(std::span<const PackedCondition> conditions, Tables& tables);

  /// Bit i is set if the tests of condition i hold.
  [[nodiscard, gnu::always_inline]] std::uint64_t holding(const Word* key) const {
    const auto* const bytes = reinterpret_cast<const unsigned char*>(key);
    const auto entry = [&](const Slice& slice) { return slice.table[bytes[slice.byte]]; };
    std::uint64_t bits = entry(first_[0]) & entry(first_[1]) & entry(first_[2]) & entry(first_[3]);
    for (const Slices& slices : more_) {
      bits &= entry(slices[0]) & entry(slices[1]) & entry(slices[2]) & entry(slices[3]);
    }
    if (rest_) [[unlikely]] {
      bits &= rest_->holding(key);
    }
    return bits;
  }

 private:
  struct Slice {
    const std::uint64_t* table;
    std::size_t byte;
  };
  /// Read four at a time, panels differ less in how often their loop turns.
  using Slices = std::array<Slice, 4>;

  Slices first_;
  std::vector<Slices> more_;
  std::optional<GuardTable> rest_;  ///< The tests that have no table.
};

}  // namespace clew
