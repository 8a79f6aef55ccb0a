#pragma once

// Gives each distinct key a number. All threads share it, without a lock.
//
// Keys lie in one array, by id, so no key is stored twice. The index over them is open-addressed. A bucket is
// one cache line: twelve ids, and a byte of each one's hash, so one comparison finds the likely id and nearly
// every other key goes unread. The key itself is always compared before an id is believed: the hash never
// stands in for it.
//
// A thread adds a key by writing it at an id of its own, then swinging an empty slot to that id.
// If it loses the race it keeps the id for its next key. Slots fill in order and never change again.
// The table grows only while no thread uses it, and is then rebuilt from the keys, so the old index and
// the new never exist together.

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "engine/statistics.hpp"
#include "engine/successor/key_layout.hpp"
#include "support/number_supply.hpp"
#include "support/pages.hpp"
#include "support/workers.hpp"

namespace clew {

enum class KeyId : std::uint32_t {};

/// A bit for each of the sixteen bytes of two words that equals `tag`.
[[nodiscard]] inline unsigned bytes_equal_to(std::uint8_t tag, Word low, Word high) {
#if defined(__SSE2__)
  const __m128i bytes = _mm_set_epi64x(static_cast<long long>(high), static_cast<long long>(low));
  return static_cast<unsigned>(
      _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(static_cast<char>(tag)))));
#else
  const auto bytes = std::bit_cast<std::array<std::uint8_t, 16> >(std::array{low, high});
  unsigned equal = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) equal |= (bytes[at] == tag ? 1U : 0U) << at;
  return equal;
#endif
}

class KeyTable {
 public:
  static constexpr std::uint32_t kLargestBlock = 128;

  /// Holds `first`, as id 0. No slot names it, so a slot of 0 is empty.
  /// Each thread takes ids `block` at a time.
  KeyTable(std::size_t words, const Word* first, std::size_t capacity, std::uint32_t block = kLargestBlock);

  [[nodiscard]] const NumberSupply& ids() const { return ids_; }
  [[nodiscard]] std::size_t words() const { return words_; }
  /// `Words` is the length of a key, or 0 if that is not known when compiling.
  template <std::size_t Words = 0>
  [[nodiscard]] Word* key_of(KeyId id) const {
    return keys_.data() + index_of(id) * (Words != 0 ? Words : words_);
  }
  [[nodiscard]] static std::size_t index_bytes(std::size_t capacity) {
    return buckets_for(capacity) * sizeof(Bucket);
  }

  /// These three are not for use while other threads add keys.
  ///
  /// `hands` lists the ids that are taken but belong to no key. After std::bad_alloc, the keys are whole, but
  /// none can be added or found.
  void grow(std::size_t capacity, const std::vector<Range>& hands, Workers& workers);
  [[nodiscard]] std::optional<KeyId> find(const Word* key) const;
  [[nodiscard]] TableUse use() const;

  /// Writes the ids of `count` keys to `ids`, adding those that are new. Returns false if the table filled
  /// up first; the call can be repeated after grow(). `scratch` has room for 2 * count.
  template <std::size_t Words>
  bool intern(const Word* keys, std::size_t count, KeyId* ids, Range& hand, std::uint64_t* scratch) {
    const std::size_t words = Words != 0 ? Words : words_;
    std::uint64_t* const hashes = scratch;
    std::uint64_t* const unsettled = scratch + count;

    // Once the table outgrows the cache, almost every probe waits on memory twice: for the bucket, then
    // for the key. A pass for each lets the waits overlap, and has no branch to mispredict. Measured by
    // BM_InternBatch.
    Bucket* const buckets = buckets_.data();
    const Word* const stored = key_of(KeyId{0});
    const std::size_t bucket_count = bucket_count_;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t mixed = hashes[i] = hash(keys + i * words, words);
      __builtin_prefetch(&buckets[home(mixed, bucket_count)]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      Bucket& bucket = buckets[home(hashes[i], bucket_count)];
      const KeyId likely = ids[i] =
          bucket.id(std::countr_zero(bucket.slots_tagged(tag(hashes[i])) | kLastSlot));
      __builtin_prefetch(stored + index_of(likely) * words);
    }
    std::size_t left = 0;
    for (std::size_t i = 0; i < count; ++i) {
      unsettled[left] = i;
      left += are_equal(keys + i * words, stored + index_of(ids[i]) * words, words) ? 0U : 1U;
    }
    for (std::size_t at = 0; at < left; ++at) {
      const std::size_t i = unsettled[at];
      if (!find_or_add<Words>(keys + i * words, hashes[i], ids[i], hand)) return false;
    }
    return true;
  }

 private:
  static constexpr int kSlots = 12;
  static constexpr unsigned kAllSlots = (1U << kSlots) - 1;
  static constexpr unsigned kLastSlot = 1U << (kSlots - 1);

  struct alignas(64) Bucket {
    using Tags = std::array<std::uint64_t, 2>;
    Tags tags;  // A byte for each slot; 0 until the slot's id is in place.
    std::array<std::uint32_t, kSlots> ids;

    // An id publishes its key. A tag publishes its id.
    [[nodiscard]] KeyId id(int slot) {
      return KeyId{std::atomic_ref(ids[static_cast<std::size_t>(slot)]).load(std::memory_order_acquire)};
    }
    /// Puts `mine` in the slot if that is empty, and returns what is there then.
    KeyId claim(int slot, KeyId mine, std::uint8_t tag) {
      std::uint32_t found = 0;
      if (!std::atomic_ref(ids[static_cast<std::size_t>(slot)])
               .compare_exchange_strong(found, static_cast<std::uint32_t>(mine), std::memory_order_acq_rel)) {
        return KeyId{found};
      }
      std::atomic_ref(reinterpret_cast<std::uint8_t*>(tags.data())[slot])
          .store(tag, std::memory_order_release);
      return mine;
    }

    [[nodiscard]] Tags read_tags() {
      return {std::atomic_ref(tags[0]).load(std::memory_order_acquire),
              std::atomic_ref(tags[1]).load(std::memory_order_acquire)};
    }
    [[nodiscard]] unsigned slots_tagged(std::uint8_t tag) { return matching(read_tags(), tag); }
    /// A bit for each slot whose tag is `tag`.
    [[nodiscard]] static unsigned matching(Tags seen, std::uint8_t tag) {
      return bytes_equal_to(tag, seen[0], seen[1]) & kAllSlots;
    }
  };

  // Full, a bucket holds nine on average: past that, too many spill into the next line.
  static std::size_t buckets_for(std::size_t capacity) { return capacity / 9 + 1; }

  static std::uint64_t hash(const Word* key, std::size_t words) {
    std::uint64_t sum = 0;
    for (std::size_t word = 0; word < words; ++word) {
      sum += folded_product(key[word] + (word + 1) * 0xA0761D6478BD642F, 0xE7037ED1A0B428DB);
    }
    return sum * 0x9E3779B97F4A7C15;
  }
  static std::uint8_t tag(std::uint64_t hash) {
    return std::max<std::uint8_t>(static_cast<std::uint8_t>(hash >> 24), 1);
  }
  static std::size_t home(std::uint64_t hash, std::size_t buckets) { return (hash >> 32) * buckets >> 32; }
  [[nodiscard]] std::size_t home(std::uint64_t hash) const { return home(hash, bucket_count_); }
  [[nodiscard]] std::size_t after(std::size_t bucket) const {
    return bucket + 1 < bucket_count_ ? bucket + 1 : 0;
  }

  template <std::size_t Words>
  bool find_or_add(const Word* key, std::uint64_t hash, KeyId& id, Range& hand) {
    const std::size_t words = Words != 0 ? Words : words_;
    const auto is_key = [&](KeyId candidate) { return are_equal(key, key_of<Words>(id = candidate), words); };
    if (is_key(KeyId{0})) return true;
    for (std::size_t at = home(hash);; at = after(at)) {
      Bucket& bucket = buckets_[at];
      const Bucket::Tags tags = bucket.read_tags();
      for (unsigned slots = Bucket::matching(tags, tag(hash)); slots != 0; slots &= slots - 1) {
        if (is_key(bucket.id(std::countr_zero(slots)))) return true;
      }
      // A slot without a tag is empty, or is being filled this moment, perhaps with this very key.
      for (int slot = std::countr_zero(Bucket::matching(tags, 0)); slot < kSlots; ++slot) {
        if (hand.size() == 0 && !ids_.refill(hand)) return false;
        const KeyId mine{hand.begin};
        for (std::size_t word = 0; word < words; ++word) key_of<Words>(mine)[word] = key[word];
        if ((id = bucket.claim(slot, mine, tag(hash))) == mine) {
          ++hand.begin;
          return true;
        }
        if (is_key(id)) return true;
      }
    }
  }

  void index(Range ids);

  std::size_t words_;
  PageArray<Word> keys_;
  PageArray<Bucket> buckets_;
  std::size_t bucket_count_ = 0;
  NumberSupply ids_;
};

}  // namespace clew
