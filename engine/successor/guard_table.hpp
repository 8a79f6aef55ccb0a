#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "engine/successor/pivot.hpp"

namespace clew {

/// Tests up to 64 conditions on a key at once.
///
/// The key is cut into slices of a few variables. For each value of a slice, a table has a bit for each
/// condition that the value does not refute. So the cost is one load for each slice that any condition
/// reads, however many conditions there are. Measured by BM_Expand.
class GuardTable {
 public:
  static constexpr std::size_t kWidth = 64;

  /// Bit i is set if the tests of condition i hold. `Words` is the length of a key, or 0 for any.
  template <std::size_t Words = 0>
  [[nodiscard]] std::uint64_t holding(const Word* key) const {
    std::uint64_t bits = all_;
    for (const Slice& slice : slices_)
      bits &= slice.table[key[Words == 1 ? 0 : slice.word] >> slice.shift & slice.mask];
    return and_listed(bits, key);
  }

  /// The same, if it was made `by_bytes`. That spares each slice a shift and a mask: four instructions
  /// instead of ten. Read four at a time, tables also differ less in how often the loop turns.
  [[nodiscard, gnu::always_inline]] std::uint64_t holding_by_bytes(const Word* key) const {
    const auto* const bytes = reinterpret_cast<const unsigned char*>(key);
    const auto entry = [&](const Slice& slice) { return slice.table[bytes[slice.byte]]; };
    std::uint64_t bits = all_;
    for (auto four = slices_.begin(); four != slices_.end(); four += 4)
      bits &= entry(four[0]) & entry(four[1]) & entry(four[2]) & entry(four[3]);
    return and_listed(bits, key);
  }

 private:
  friend class GuardTableMaker;
  struct Storage;
  struct Slice {
    const std::uint64_t* table;
    std::uint32_t word;
    std::uint32_t shift;
    std::uint32_t mask;
    std::uint32_t byte;
  };
  /// What a variable that has no table allows: `otherwise`, except at the codes that a test names.
  struct List {
    const Field* field;
    std::uint64_t otherwise;
    std::vector<std::pair<Code, std::uint64_t>> named;
  };

  [[nodiscard]] std::uint64_t and_listed(std::uint64_t bits, const Word* key) const {
    if (!lists_.empty()) [[unlikely]] {
      bits &= listed(key);
    }
    return bits;
  }
  [[nodiscard]] std::uint64_t listed(const Word* key) const;

  std::uint64_t all_ = 0;
  std::vector<Slice> slices_;
  std::vector<List> lists_;
  std::shared_ptr<const Storage> storage_;
};

/// Makes guard tables, which share their equal parts and may outlive it. Not for two threads at once.
class GuardTableMaker {
 public:
  /// With `by_bytes`, each slice is a byte of the key. That is fast where fields keep within bytes, which
  /// makes keys too long for a search. Past `most_bytes` it builds no tables: slower, but no larger than the
  /// conditions themselves.
  explicit GuardTableMaker(bool by_bytes = false, std::size_t most_bytes = std::size_t{32} << 20);

  [[nodiscard]] GuardTable make_one(std::span<const PackedCondition> conditions);
  /// Table t holds conditions 64t to 64t + 63.
  [[nodiscard]] std::vector<GuardTable> make(std::span<const PackedCondition> conditions);

 private:
  static std::vector<GuardTable::List> lists_of(std::span<const PackedCondition> conditions);
  GuardTable::Slice slice_of(std::span<const GuardTable::List> lists, std::uint32_t shift);

  bool by_bytes_;
  std::size_t most_bytes_;
  std::shared_ptr<GuardTable::Storage> storage_;
};

/// These are for keys at any value of the pivot. No condition may have a `same_as`.
[[nodiscard]] GuardTable guard_table_for(const KeyLayout& layout, const Condition& condition);
[[nodiscard]] std::vector<GuardTable> guard_tables_for(const KeyLayout& layout,
                                                       const std::vector<Condition>& conditions);
/// Leaves out the tests that read the `low_bits` of a key, so that it can rule out a whole cell.
[[nodiscard]] GuardTable guard_table_for_cells(const KeyLayout& layout, Condition condition,
                                               unsigned low_bits);

}  // namespace clew
