#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/successor/key_layout.hpp"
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

  /// With `tabulate` false it builds no tables: slower, but no larger than the conditions themselves.
  GuardTable(std::span<const PackedCondition> conditions, bool tabulate);

  /// Bit i is set if the tests of condition i hold. `Words` is the length of a key, or 0 for any.
  template <std::size_t Words = 0>
  [[nodiscard]] std::uint64_t holding(const Word* key) const {
    std::uint64_t bits = all_;
    const std::uint64_t* const tables = tables_.data();
    for (const Slice& slice : slices_) {
      bits &= tables[slice.table + (key[Words == 1 ? 0 : slice.word] >> slice.shift & slice.mask)];
    }
    if (!lists_.empty()) [[unlikely]] {
      bits &= listed(key);
    }
    return bits;
  }

  [[nodiscard]] std::size_t table_bytes() const { return tables_.size() * sizeof(std::uint64_t); }

 private:
  struct Slice {
    std::uint32_t word;
    std::uint32_t shift;
    std::uint32_t mask;
    std::uint32_t table;
  };
  /// What one variable allows: `otherwise`, except at the codes that a test names.
  struct List {
    const Field* field;
    std::uint64_t otherwise;
    std::vector<std::pair<Code, std::uint64_t>> named;

    [[nodiscard]] std::uint64_t at(Code code) const;
  };

  static std::vector<List> lists_of(std::span<const PackedCondition> conditions);
  void add_slice(std::span<const List> lists);
  [[nodiscard]] std::uint64_t listed(const Word* key) const;

  std::uint64_t all_;
  std::vector<Slice> slices_;
  std::vector<std::uint64_t> tables_;
  std::vector<List> lists_;
};

/// Makes panels, and stops giving them tables once those have taken their share of memory.
/// Not for two threads at once.
class GuardTableMaker {
 public:
  /// Panel p holds conditions 64p to 64p + 63.
  [[nodiscard]] std::vector<GuardTable> make(std::span<const PackedCondition> conditions);

 private:
  std::size_t table_bytes_ = 0;
};

/// These are for keys at any value of the pivot. No condition may have a `same_as`.
[[nodiscard]] GuardTable guard_table_for(const KeyLayout& layout, const Condition& condition);
[[nodiscard]] std::vector<GuardTable> guard_tables_for(const KeyLayout& layout,
                                                       const std::vector<Condition>& conditions);
/// Leaves out the tests that read the `low_bits` of a key, so that it can rule out a whole cell.
[[nodiscard]] GuardTable guard_table_for_cells(const KeyLayout& layout, Condition condition,
                                               unsigned low_bits);

}  // namespace clew
