#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "support/count_bits.hpp"
#include "support/id_vector.hpp"
#include "support/pages.hpp"
#include "support/prefetch.hpp"

namespace clew {

/// Threads race for ids, so an id differs from run to run and must never reach a report.
/// Ids are not consecutive: many below the limit belong to no state.
enum class StateId : std::uint32_t {};

/// A set of states, one bit for each id. Threads may insert and look at once: membership publishes nothing
/// else.
class StateSet {
 public:
  StateSet() = default;
  explicit StateSet(std::size_t ids) { grow(ids); }

  /// Makes room for ids below `ids`. Not while other threads are at work.
  void grow(std::size_t ids) {
    words_.grow(ids / 64 + 1);
    word_count_ = ids / 64 + 1;
  }

  /// For hot loops: it keeps the address in a register, which an atomic access would make the compiler
  /// reload.
  class View {
   public:
    explicit View(std::uint64_t* words) : words_(words) {}

    [[nodiscard]] bool contains(StateId id) const {
      return (std::atomic_ref(words_[index_of(id) / 64]).load(std::memory_order_relaxed) >>
                  index_of(id) % 64 &
              1) != 0;
    }
    /// Returns whether `id` is new.
    bool insert(StateId id) const {
      const std::uint64_t mask = bit(id);
      return (std::atomic_ref(words_[index_of(id) / 64]).fetch_or(mask, std::memory_order_relaxed) & mask) ==
             0;
    }
    /// Starts taking their lines from the other cores. Each atomic insert would otherwise wait for that in
    /// turn.
    void prepare_to_insert(std::span<const StateId> ids) const {
      if (!can_prefetch_for_writing()) return;
      for (const StateId id : ids) prefetch_for_writing(words_[index_of(id) / 64]);
    }

   private:
    std::uint64_t* words_;
  };

  [[nodiscard]] View view() const { return View(words_.data()); }
  [[nodiscard]] bool contains(StateId id) const { return view().contains(id); }
  bool insert(StateId id) { return view().insert(id); }

  /// What follows is not for use while other threads insert.
  [[nodiscard]] std::uint64_t size() const {
    std::uint64_t count = 0;
    for (const std::uint64_t word : std::span(words_.data(), word_count_)) count += count_bits(word);
    return count;
  }
  /// A bit for each of the 64 ids from `first`, which is a multiple of that.
  [[nodiscard]] std::uint64_t members_from(std::size_t first) const { return words_[first / 64]; }
  /// The members of `other` must fit here.
  void insert_all(const StateSet& other) {
    for (std::size_t at = 0; at < other.word_count_; ++at) {
      if (other.words_[at] != 0) words_[at] |= other.words_[at];
    }
  }

  /// Numbers the members of a set that no longer changes, from 0 and without gaps.
  class Ranks {
   public:
    explicit Ranks(const StateSet& set) : set_(set), before_{0} {
      for (std::size_t at = 0; at < set.word_count_; ++at) {
        before_.push_back(before_.back() + static_cast<std::uint32_t>(count_bits(set.words_[at])));
      }
    }
    [[nodiscard]] std::size_t operator[](StateId id) const {
      const std::size_t at = index_of(id) / 64;
      return before_[at] + count_bits(set_.words_[at] & (bit(id) - 1));
    }

   private:
    const StateSet& set_;
    std::vector<std::uint32_t> before_;
  };

 private:
  static std::uint64_t bit(StateId id) { return std::uint64_t{1} << (index_of(id) % 64); }

  PageArray<std::uint64_t> words_;
  std::size_t word_count_ = 0;
};

}  // namespace clew
