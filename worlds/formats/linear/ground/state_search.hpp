#pragma once

// A plain breadth-first search of multisets, which grounds the rules as it goes. It finds the bounds that no
// invariant gives, and the loops that make a world endless. It is far slower than the engines.

#include <memory_resource>

#include "worlds/formats/linear/ground/grounder.hpp"
#include "worlds/reading.hpp"

namespace clew::linear {

/// The states of a plain search. They are freed all at once: one by one, millions of them would keep a run
/// going for seconds after Ctrl-C.
class MultisetStore {
 public:
  using Entry = std::span<const Multiset::value_type>;

  /// The stored copy, which lasts as long as the set; or nothing if `multiset` was there already.
  std::optional<Entry> add(const Multiset& multiset) {
    if (entries_->contains(multiset)) return std::nullopt;
    auto* const copy = allocator().allocate_object<Multiset::value_type>(multiset.size());
    std::uninitialized_copy(multiset.begin(), multiset.end(), copy);
    return *entries_->emplace(copy, multiset.size()).first;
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

class StateSearch {
 public:
  /// `program` and `budget` must outlive this. It may throw what a Grounder does.
  StateSearch(Program& program, const Multiset& start, const CopyLimits& limits,
              std::optional<std::uint32_t> bound, Budget& budget);

  /// Goes on until it has expanded `states`. Returns whether that is all of them. Throws Growth.
  bool explore(std::size_t states);
  [[nodiscard]] bool is_done() const { return expanded_ == arrivals_.size(); }

  /// The moves to the nearest state in which no rule is enabled, and which `is_wanted`. Throws Growth if
  /// there is none among a great many.
  [[nodiscard]] std::optional<std::vector<std::string>> nearest_at_rest(
      const std::function<bool(const Multiset&)>& is_wanted);

  [[nodiscard]] const Grounder& grounder() const { return grounder_; }
  /// The most copies of each fact in the states so far.
  [[nodiscard]] const std::map<FactId, std::int32_t>& most() const { return most_; }
  [[nodiscard]] bool has_fired(std::size_t instance) const {
    return instance < fired_.size() && fired_[instance];
  }

 private:
  struct Arrival {
    MultisetStore::Entry state;
    std::size_t parent;
    std::size_t instance;
  };

  [[nodiscard]] Multiset state_of(std::size_t arrival) const {
    return {arrivals_[arrival].state.begin(), arrivals_[arrival].state.end()};
  }
  [[nodiscard]] const Instance& move_of(std::size_t instance) const {
    return grounder_.instances()[instance];
  }
  /// The instances that are enabled, in order. An ending has none.
  std::vector<std::size_t> enabled(const Multiset& state);
  [[nodiscard]] std::optional<Multiset> after(const Multiset& state, std::size_t instance) const;
  void index_ways();
  void count_work(const Multiset& state);
  [[nodiscard]] Multiset whole(const Multiset& state) const;
  void expand_next(const std::vector<std::size_t>& moves, bool looks_for_growth);
  [[nodiscard]] std::vector<std::size_t> moves_between(std::size_t first, std::size_t last) const;
  [[nodiscard]] std::vector<std::string> labels_between(std::size_t first, std::size_t last) const;
  [[nodiscard]] std::optional<FactId> outgrows(const Multiset& earlier, const Multiset& later) const;
  void look_for_growth(std::size_t arrival);
  [[nodiscard]] std::optional<Multiset> once_more(Multiset state, std::vector<std::size_t>& loop,
                                                  bool& is_same);
  [[nodiscard]] Growth growth_of(FactId fact, std::size_t first, std::size_t last, bool is_count) const;

  Program& program_;
  Budget& budget_;
  Grounder grounder_;
  /// The facts that no rule changes. The states leave them out.
  Multiset fixed_;
  std::size_t most_copies_needed_ = 0;
  MultisetStore seen_;
  std::vector<Arrival> arrivals_;
  std::size_t expanded_ = 0;
  std::size_t work_ = 0;
  std::map<FactId, std::int32_t> most_;
  std::unordered_map<Symbol, std::size_t> largest_;  ///< The size of each predicate's largest fact so far.
  std::vector<bool> fired_;
  std::vector<Multiset> needs_;  ///< Of each of the grounder's ways, but for the fixed facts.
  /// Each of the grounder's ways, under one fact that it needs, or under none.
  std::unordered_map<FactId, std::vector<std::size_t>> waiting_;
  std::vector<std::size_t> unconditional_;
  std::set<std::vector<std::size_t>> failed_loops_;  ///< By their rules.
};

}  // namespace clew::linear
