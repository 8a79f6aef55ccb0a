#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <unordered_set>

#include "worlds/formats/linear/ground/facts.hpp"

namespace clew::linear {

/// The states of a plain search. They are freed all at once: one by one, millions of them would keep a run
/// going for seconds after Ctrl-C.
class TallySet {
 public:
  using Entry = std::span<const Tally::value_type>;

  /// The stored copy, which lasts as long as the set; or nothing if `tally` was there already.
  std::optional<Entry> add(const Tally& tally) {
    if (entries_->contains(tally)) return std::nullopt;
    auto* const copy = allocator().allocate_object<Tally::value_type>(tally.size());
    std::uninitialized_copy(tally.begin(), tally.end(), copy);
    return *entries_->emplace(copy, tally.size()).first;
  }

 private:
  struct Hash {
    std::size_t operator()(Entry entry) const { return boost::hash_range(entry.begin(), entry.end()); }
  };
  struct Equal {
    bool operator()(Entry a, Entry b) const { return std::ranges::equal(a, b); }
  };
  using Entries = std::pmr::unordered_set<Entry, Hash, Equal>;

  std::pmr::polymorphic_allocator<> allocator() { return &arena_; }

  std::pmr::monotonic_buffer_resource arena_;
  Entries* entries_ = allocator().new_object<Entries>();  ///< In the arena, and never destroyed.
};

}  // namespace clew::linear
