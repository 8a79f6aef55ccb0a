#include "engine/state_table.hpp"

namespace clew {

StateTable::StateTable(std::size_t words, const Word* start, std::size_t capacity)
    : keys_(words),
      buckets_(buckets_for(capacity)),
      bucket_count_(buckets_for(capacity)),
      capacity_(capacity / kIdBlock * kIdBlock) {
  keys_.grow(capacity_);
  std::copy_n(start, words, keys_.at(StateId{0}));
}

bool StateTable::refill(IdSupply& supply) {
  const std::size_t first = next_block_.fetch_add(kIdBlock, std::memory_order_relaxed);
  if (first >= capacity_) return false;
  supply.settle();
  supply.fresh_from = static_cast<std::uint32_t>(first);
  supply.spare = {supply.fresh_from, supply.fresh_from + kIdBlock};
  return true;
}

void StateTable::grow(std::size_t capacity, const std::vector<IdSpan>& spare, Workers& workers) {
  const std::size_t taken = ids_taken();
  buckets_ = {};
  keys_.grow(capacity);
  buckets_.grow(buckets_for(capacity));
  bucket_count_ = buckets_for(capacity);
  capacity_ = capacity / kIdBlock * kIdBlock;
  next_block_.store(taken, std::memory_order_relaxed);

  // Block 0 holds only the start. Spare ids are always the tail of a block.
  workers.for_each(taken / kIdBlock - 1, taken > 32 * kIdBlock, [&](std::size_t block, unsigned /*worker*/) {
    const auto first = static_cast<std::uint32_t>((block + 1) * kIdBlock);
    IdSpan ids{first, first + kIdBlock};
    for (const IdSpan& unused : spare) {
      if (unused.end == first + kIdBlock) ids.end = unused.begin;
    }
    index(ids);
  });
}

void StateTable::index(IdSpan ids) {
  std::array<std::uint64_t, kIdBlock> hashes;  // NOLINT(*-member-init): filled below.
  for (std::uint32_t i = 0; i < ids.size(); ++i) {
    hashes[i] = hash(keys_.at(StateId{ids.begin + i}), keys_.words());
    __builtin_prefetch(&buckets_[home(hashes[i])], 1);
  }
  for (std::uint32_t i = 0; i < ids.size(); ++i) {
    const StateId id{ids.begin + i};
    for (std::size_t at = home(hashes[i]);; at = at + 1 < bucket_count_ ? at + 1 : 0) {
      int slot = std::countr_zero(buckets_[at].slots_tagged(0));
      while (slot < kSlots && buckets_[at].claim(slot, id, tag(hashes[i])) != id) ++slot;
      if (slot < kSlots) break;
    }
  }
}

}  // namespace clew
