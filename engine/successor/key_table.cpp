#include "engine/successor/key_table.hpp"

namespace clew {

KeyTable::KeyTable(std::size_t words, const Word* first, std::size_t capacity, std::uint32_t block)
    : words_(words), buckets_(buckets_for(capacity)), bucket_count_(buckets_for(capacity)), ids_(block) {
  ids_.grow(capacity);
  keys_.grow(capacity * words_);
  std::copy_n(first, words, key_of(KeyId{0}));
}

void KeyTable::grow(std::size_t capacity, const std::vector<Range>& hands, Workers& workers) {
  bucket_count_ = 0;
  buckets_ = {};
  keys_.grow(capacity * words_);
  buckets_.grow(buckets_for(capacity));
  bucket_count_ = buckets_for(capacity);
  ids_.grow(capacity);

  // Block 0 holds only the first key. A hand is always the tail of a block.
  const std::size_t blocks = ids_.taken() / ids_.block();
  workers.for_each(blocks - 1, blocks > 128, [&](std::size_t block, unsigned /*worker*/) {
    const auto first = static_cast<std::uint32_t>((block + 1) * ids_.block());
    Range ids{first, first + ids_.block()};
    for (const Range& hand : hands) {
      if (hand.end == first + ids_.block()) ids.end = hand.begin;
    }
    index(ids);
  });
}

std::optional<KeyId> KeyTable::find(const Word* key) const {
  if (are_equal(key, key_of(KeyId{0}), words_)) return KeyId{0};
  const std::uint64_t mixed = hash(key, words_);
  for (std::size_t at = home(mixed); at < bucket_count_; at = after(at)) {
    Bucket& bucket = buckets_[at];
    for (unsigned slots = bucket.slots_tagged(tag(mixed)); slots != 0; slots &= slots - 1) {
      const KeyId id = bucket.id(std::countr_zero(slots));
      if (are_equal(key, key_of(id), words_)) return id;
    }
    if (bucket.slots_tagged(0) != 0) break;
  }
  return std::nullopt;
}

TableUse KeyTable::use() const {
  constexpr std::size_t kBucketsSampled = 8192;
  TableUse use{.slots = bucket_count_ * kSlots, .bytes = bucket_count_ * sizeof(Bucket)};
  const std::size_t stride = bucket_count_ / kBucketsSampled + 1;
  for (std::size_t at = 0; at < bucket_count_; at += stride) {
    use.slots_sampled += kSlots;
    for (int slot = 0; slot < kSlots && buckets_[at].id(slot) != KeyId{0}; ++slot) {
      const std::size_t first = home(hash(key_of(buckets_[at].id(slot)), words_));
      const std::size_t extra = (at + bucket_count_ - first) % bucket_count_;
      if (use.keys_by_probes.size() <= extra) use.keys_by_probes.resize(extra + 1);
      ++use.keys_by_probes[extra];
    }
  }
  return use;
}

void KeyTable::index(Range ids) {
  std::array<std::uint64_t, kLargestBlock> hashes;
  for (std::uint32_t i = 0; i < ids.size(); ++i) {
    hashes[i] = hash(key_of(KeyId{ids.begin + i}), words_);
    __builtin_prefetch(&buckets_[home(hashes[i])], 1);
  }
  for (std::uint32_t i = 0; i < ids.size(); ++i) {
    const KeyId id{ids.begin + i};
    for (std::size_t at = home(hashes[i]);; at = after(at)) {
      int slot = std::countr_zero(buckets_[at].slots_tagged(0));
      while (slot < kSlots && buckets_[at].claim(slot, id, tag(hashes[i])) != id) ++slot;
      if (slot < kSlots) break;
    }
  }
}

}  // namespace clew
