#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "support/id_vector.hpp"
#include "support/pages.hpp"

namespace clew {

/// Threads race for ids, so an id differs from run to run and must never reach a report.
enum class StateId : std::uint32_t {};

/// The ids from `begin` up to `end`.
struct IdSpan {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

/// A set of states, one bit each. Threads may insert and look at once: membership publishes nothing else.
class StateSet {
 public:
  StateSet() = default;
  explicit StateSet(std::size_t ids) { grow(ids); }

  /// Makes room for ids below `ids`. Not while other threads are at work.
  void grow(std::size_t ids) {
    words_.grow(ids / 64 + 1);
    word_count_ = ids / 64 + 1;
  }

  [[nodiscard]] bool contains(StateId id) const {
    return (word(index_of(id) / 64) >> (index_of(id) % 64) & 1) != 0;
  }

  /// Returns whether `id` is new.
  bool insert(StateId id) {
    const std::uint64_t bit = std::uint64_t{1} << (index_of(id) % 64);
    return (std::atomic_ref(words_[index_of(id) / 64]).fetch_or(bit, std::memory_order_relaxed) & bit) == 0;
  }

  /// Adds each state of `span` that is not yet here and that `belongs`. Returns how many it added.
  template <class Predicate>
  std::size_t insert_if(IdSpan span, const Predicate& belongs) {
    std::size_t added = 0;
    for_each_word(span, [&](std::size_t at, std::uint64_t within) {
      std::uint64_t fresh = 0;
      for (std::uint64_t bits = within & ~word(at); bits != 0; bits &= bits - 1) {
        const int bit = std::countr_zero(bits);
        if (!belongs(static_cast<StateId>(at * 64 + static_cast<std::size_t>(bit)))) continue;
        fresh |= std::uint64_t{1} << bit;
        ++added;
      }
      if (fresh != 0) std::atomic_ref(words_[at]).fetch_or(fresh, std::memory_order_relaxed);
    });
    return added;
  }

  /// Visits each state of `span` that is in the set or, with `members` false, each that is not.
  template <class Visit>
  void for_each(IdSpan span, bool members, const Visit& visit) const {
    for_each_word(span, [&](std::size_t at, std::uint64_t within) {
      for (std::uint64_t bits = within & (members ? word(at) : ~word(at)); bits != 0; bits &= bits - 1) {
        visit(static_cast<StateId>(at * 64 + static_cast<std::size_t>(std::countr_zero(bits))));
      }
    });
  }

  [[nodiscard]] bool any_in(IdSpan span, bool members) const {
    std::uint64_t found = 0;
    for_each_word(span, [&](std::size_t at, std::uint64_t within) {
      found |= within & (members ? word(at) : ~word(at));
    });
    return found != 0;
  }

  /// These two are not for use while other threads insert. The members of `other` must fit here.
  [[nodiscard]] std::uint64_t size() const {
    std::uint64_t count = 0;
    for (std::size_t at = 0; at < word_count_; ++at) {
      if (words_[at] != 0) count += static_cast<std::uint64_t>(std::popcount(words_[at]));
    }
    return count;
  }
  void insert_all(const StateSet& other) {
    for (std::size_t at = 0; at < other.word_count_; ++at) {
      if (other.words_[at] != 0) words_[at] |= other.words_[at];
    }
  }

 private:
  [[nodiscard]] std::uint64_t word(std::size_t at) const {
    return std::atomic_ref(words_[at]).load(std::memory_order_relaxed);
  }

  template <class Visit>
  static void for_each_word(IdSpan span, const Visit& visit) {
    for (std::size_t first = span.begin; first < span.end; first = (first | 63) + 1) {
      const std::size_t count = std::min<std::size_t>(span.end, (first | 63) + 1) - first;
      visit(first / 64, ~std::uint64_t{0} >> (64 - count) << (first % 64));
    }
  }

  PageArray<std::uint64_t> words_;
  std::size_t word_count_ = 0;
};

}  // namespace clew
