#pragma once

// The set of states seen, shared by all threads without a lock.
//
// Keys lie in one array, by id, so a frontier is just spans of ids and no key is stored twice. The index
// over them is open-addressed. A bucket is one cache line: twelve ids, and a byte of each one's hash, so
// one comparison finds the likely id and nearly every other key goes unread. The key itself is always
// compared before an id is believed: the hash never stands in for it.
//
// A thread adds a state by writing the key at an id of its own, then swinging an empty slot to that id.
// If it loses the race it keeps the id for its next state. Slots fill in order and never change again.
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

#include "engine/key_layout.hpp"
#include "graph/state_set.hpp"
#include "support/pages.hpp"
#include "support/workers.hpp"

namespace clew {

/// Keys by id.
class KeyArray {
 public:
  explicit KeyArray(std::size_t words) : words_(words) {}

  void grow(std::size_t ids) { data_.grow(ids * words_); }
  [[nodiscard]] std::size_t words() const { return words_; }
  /// `Words` is the length of a key, or 0 if that is not known when compiling.
  template <std::size_t Words = 0>
  [[nodiscard]] Word* at(StateId id) const {
    return data_.data() + index_of(id) * (Words != 0 ? Words : words_);
  }

 private:
  std::size_t words_;
  PageArray<Word> data_;
};

/// The ids that one thread has in hand, and those that it has given to states.
struct IdSupply {
  IdSpan spare;
  std::uint32_t fresh_from = 0;
  std::vector<IdSpan> fresh;

  /// Moves the ids given out since the last call into `fresh`.
  void settle() {
    if (spare.begin > fresh_from) fresh.push_back({fresh_from, spare.begin});
    fresh_from = spare.begin;
  }
};

class StateTable {
 public:
  static constexpr std::uint32_t kIdBlock = 256;
  static constexpr std::size_t kMaxIds = std::size_t{0xFFFFFFFF} / kIdBlock * kIdBlock;

  /// Holds `start`, as id 0. No slot names it, so a slot of 0 is empty.
  StateTable(std::size_t words, const Word* start, std::size_t capacity);

  /// Ids are below this.
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t ids_taken() const {
    return std::min(next_block_.load(std::memory_order_relaxed), capacity_);
  }
  [[nodiscard]] static std::size_t index_bytes(std::size_t capacity) {
    return buckets_for(capacity) * sizeof(Bucket);
  }
  [[nodiscard]] const KeyArray& keys() const { return keys_; }
  [[nodiscard]] KeyArray release_keys() && { return std::move(keys_); }

  /// Not while other threads are at work. `spare` lists the ids that are taken but belong to no state.
  /// After std::bad_alloc, the keys are whole but the table must not be used.
  void grow(std::size_t capacity, const std::vector<IdSpan>& spare, Workers& workers);

  /// Writes the ids of `count` keys to `ids`, adding those that are new. Returns false if the table filled
  /// up first; the call can be repeated after grow(). `scratch` has room for 2 * count.
  template <std::size_t Words>
  bool intern(const Word* keys, std::size_t count, StateId* ids, IdSupply& supply, std::uint64_t* scratch) {
    const std::size_t words = Words != 0 ? Words : keys_.words();
    std::uint64_t* const hashes = scratch;
    std::uint64_t* const unsettled = scratch + count;

    // Once the table outgrows the cache, almost every probe waits on memory twice: for the bucket, then
    // for the key. A pass for each lets the waits overlap, and has no branch to mispredict. Measured by
    // BM_InternBatch.
    for (std::size_t i = 0; i < count; ++i) {
      hashes[i] = hash(keys + i * words, words);
      __builtin_prefetch(&buckets_[home(hashes[i])]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      Bucket& bucket = buckets_[home(hashes[i])];
      ids[i] = bucket.id(std::countr_zero(bucket.slots_tagged(tag(hashes[i])) | kLastSlot));
      __builtin_prefetch(keys_.at<Words>(ids[i]));
    }
    std::size_t left = 0;
    for (std::size_t i = 0; i < count; ++i) {
      unsettled[left] = i;
      left += same(keys + i * words, keys_.at<Words>(ids[i]), words) ? 0U : 1U;
    }
    for (std::size_t at = 0; at < left; ++at) {
      const std::size_t i = unsettled[at];
      if (!find_or_add<Words>(keys + i * words, hashes[i], ids[i], supply)) return false;
    }
    return true;
  }

 private:
  static constexpr int kSlots = 12;
  static constexpr unsigned kAllSlots = (1U << kSlots) - 1;
  static constexpr unsigned kLastSlot = 1U << (kSlots - 1);

  struct alignas(64) Bucket {
    std::array<std::uint64_t, 2> tags;  // A byte for each slot; 0 until the slot's id is in place.
    std::array<std::uint32_t, kSlots> ids;

    // An id publishes its key. A tag publishes its id.
    [[nodiscard]] StateId id(int slot) {
      return StateId{std::atomic_ref(ids[static_cast<std::size_t>(slot)]).load(std::memory_order_acquire)};
    }
    /// Puts `mine` in the slot if that is empty, and returns what is there then.
    StateId claim(int slot, StateId mine, std::uint8_t tag) {
      std::uint32_t found = 0;
      if (!std::atomic_ref(ids[static_cast<std::size_t>(slot)])
               .compare_exchange_strong(found, static_cast<std::uint32_t>(mine), std::memory_order_acq_rel)) {
        return StateId{found};
      }
      std::atomic_ref(reinterpret_cast<std::uint8_t*>(tags.data())[slot])
          .store(tag, std::memory_order_release);
      return mine;
    }

    using Tags = std::array<std::uint64_t, 2>;
    [[nodiscard]] Tags read_tags() {
      return {std::atomic_ref(tags[0]).load(std::memory_order_acquire),
              std::atomic_ref(tags[1]).load(std::memory_order_acquire)};
    }
    [[nodiscard]] unsigned slots_tagged(std::uint8_t tag) { return matching(read_tags(), tag); }
    /// A bit for each slot whose tag is `tag`.
    [[nodiscard]] static unsigned matching(Tags seen, std::uint8_t tag) {
#if defined(__SSE2__)
      const __m128i bytes = _mm_set_epi64x(static_cast<long long>(seen[1]), static_cast<long long>(seen[0]));
      return static_cast<unsigned>(
                 _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(static_cast<char>(tag))))) &
             kAllSlots;
#else
      const auto bytes = std::bit_cast<std::array<std::uint8_t, 16> >(seen);
      unsigned slots = 0;
      for (std::size_t slot = 0; slot < kSlots; ++slot) slots |= (bytes[slot] == tag ? 1U : 0U) << slot;
      return slots;
#endif
    }
  };

  // Full, a bucket holds nine on average: past that, too many spill into the next line.
  static std::size_t buckets_for(std::size_t capacity) { return capacity / 9 + 1; }

  static std::uint64_t fold(std::uint64_t a, std::uint64_t b) {
    const auto product = static_cast<__uint128_t>(a) * b;
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
  }
  static std::uint64_t hash(const Word* key, std::size_t words) {
    std::uint64_t sum = 0;
    for (std::size_t word = 0; word < words; ++word) {
      sum += fold(key[word] + (word + 1) * 0xA0761D6478BD642F, 0xE7037ED1A0B428DB);
    }
    return sum * 0x9E3779B97F4A7C15;
  }
  static std::uint8_t tag(std::uint64_t hash) {
    return std::max<std::uint8_t>(static_cast<std::uint8_t>(hash >> 24), 1);
  }
  [[nodiscard]] std::size_t home(std::uint64_t hash) const { return (hash >> 32) * bucket_count_ >> 32; }

  static bool same(const Word* a, const Word* b, std::size_t words) {
    Word difference = 0;
    for (std::size_t word = 0; word < words; ++word) difference |= a[word] ^ b[word];
    return difference == 0;
  }

  template <std::size_t Words>
  bool find_or_add(const Word* key, std::uint64_t hash, StateId& id, IdSupply& supply) {
    const std::size_t words = Words != 0 ? Words : keys_.words();
    const auto is_key = [&](StateId candidate) { return same(key, keys_.at<Words>(id = candidate), words); };
    if (is_key(StateId{0})) return true;
    for (std::size_t at = home(hash);; at = at + 1 < bucket_count_ ? at + 1 : 0) {
      Bucket& bucket = buckets_[at];
      const Bucket::Tags tags = bucket.read_tags();
      for (unsigned slots = Bucket::matching(tags, tag(hash)); slots != 0; slots &= slots - 1) {
        if (is_key(bucket.id(std::countr_zero(slots)))) return true;
      }
      // A slot without a tag is empty, or is being filled this moment, perhaps with this very key.
      for (int slot = std::countr_zero(Bucket::matching(tags, 0)); slot < kSlots; ++slot) {
        if (supply.spare.size() == 0 && !refill(supply)) return false;
        const StateId mine{supply.spare.begin};
        std::copy_n(key, words, keys_.at<Words>(mine));
        if ((id = bucket.claim(slot, mine, tag(hash))) == mine) {
          ++supply.spare.begin;
          return true;
        }
        if (is_key(id)) return true;
      }
    }
  }

  bool refill(IdSupply& supply);
  void index(IdSpan ids);

  KeyArray keys_;
  PageArray<Bucket> buckets_;
  std::size_t bucket_count_ = 0;
  std::size_t capacity_ = 0;
  alignas(kThreadAlignment) std::atomic<std::size_t> next_block_ = kIdBlock;  // Publishes nothing.
};

}  // namespace clew
