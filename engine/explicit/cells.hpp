#pragma once

// States that differ only in the low bits of their keys form a *cell*: the same inventory and flags, say,
// in each of the rooms. Only cells are hashed. A state's id is its cell's number followed by those bits.
//
// So the table is many times smaller than the state space and stays in cache, a long key is stored once for
// its whole cell, and a move within a cell, such as walking, needs no lookup at all. Nothing is lost: an id
// gives back its whole key.

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/successor/key_table.hpp"
#include "graph/state_set.hpp"

namespace clew {

class Cells {
 public:
  Cells(std::vector<Word> start, unsigned low_bits)
      : low_bits_(low_bits),
        start_(take_low_bits(start)),
        table_(start.size(), start.data(), 4 * block_for(low_bits), block_for(low_bits)) {}

  [[nodiscard]] unsigned low_bits() const { return low_bits_; }
  [[nodiscard]] std::uint32_t low_mask() const { return (1U << low_bits_) - 1; }
  [[nodiscard]] StateId start() const { return start_; }
  [[nodiscard]] std::size_t id_limit() const { return table_.ids().taken() << low_bits_; }
  /// Keys here have their low bits clear.
  [[nodiscard]] KeyTable& table() { return table_; }
  [[nodiscard]] const KeyTable& table() const { return table_; }

  /// The id that `key` has if it is a state; nothing if its whole cell is unknown. Clears its low bits.
  [[nodiscard]] std::optional<StateId> find(std::vector<Word>& key) const {
    const StateId low = take_low_bits(key);
    const auto cell = table_.find(key.data());
    if (!cell) return std::nullopt;
    return static_cast<StateId>(index_of(*cell) << low_bits_ | index_of(low));
  }

 private:
  // Cells that a thread holds unused still cost their ids, so large ones are taken few at a time.
  static std::uint32_t block_for(unsigned low_bits) {
    return std::clamp((1U << 17) >> low_bits, 1U, KeyTable::kLargestBlock);
  }

  [[nodiscard]] StateId take_low_bits(std::vector<Word>& key) const {
    return static_cast<StateId>(std::exchange(key[0], key[0] & ~Word{low_mask()}) & low_mask());
  }

  unsigned low_bits_;
  StateId start_;
  KeyTable table_;
};

/// Turns ids back into keys, for one thread.
class KeyReader {
 public:
  explicit KeyReader(const Cells& cells)
      : stored_(cells.table().keys().at(KeyId{0})),
        key_(cells.table().keys().words()),
        low_bits_(cells.low_bits()) {}

  /// Valid until the next call.
  const Word* operator()(StateId id) {
    const Word* cell = stored_ + (index_of(id) >> low_bits_) * key_.size();
    key_[0] = cell[0] | (index_of(id) & ((Word{1} << low_bits_) - 1));
    for (std::size_t word = 1; word < key_.size(); ++word) key_[word] = cell[word];
    return key_.data();
  }

 private:
  const Word* stored_;
  std::vector<Word> key_;
  unsigned low_bits_;
};

}  // namespace clew
