#pragma once

// An outcome's steps, compiled to run on a key.
//
// What the pivot, the guard and earlier steps settle is worked out when compiling. Each step that is left
// becomes a lookup in a table, by the codes of one or two variables. Neighbouring steps share a table where
// they can, so twenty of the form "if x is k, take k from y" cost one load.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "engine/successor/pivot.hpp"

namespace clew {

struct Effect {
  using Entry = std::uint16_t;

  /// A field that is kept and added to is a counter.
  struct Patch {
    Word keep = ~Word{0};
    Word set = 0;
    std::uint32_t word = 0;
    std::uint8_t reach = 0;  ///< The bits up to the highest that it may change.

    [[nodiscard]] Word of(Word before) const { return (before & keep) + set; }
    void apply(Word* key) const { key[word] = of(key[word]); }
  };

  struct Lookup {
    const Entry* table;  ///< By column + row * columns.
    FieldBits column;
    FieldBits row;
    std::uint32_t columns;
    std::uint32_t skip;  ///< So many lookups, if the entry is 0.
    Patch patch;
    Word scale;  ///< Of the entry, which is added to the patch.

    /// Returns the one to run next.
    const Lookup* run(Word* key) const {
      const Word entry = table[column.in(key) + row.in(key)*columns];
      const Lookup* const next = this + 1 + (skip & (0U - static_cast<unsigned>(entry == 0)));
      key[patch.word] = patch.of(key[patch.word]) + entry * scale;
      return next;
    }
  };

  Patch first;
  std::vector<Lookup> lookups;  ///< They run after it. One without columns is only a further patch.

  /// Runs the outcome's steps, and those that follow every move, from `key` into `next`. Returns whether the
  /// two differ.
  bool apply(const Word* key, Word* next, std::size_t words) const {
    for (std::size_t word = 0; word < words; ++word) next[word] = key[word];
    first.apply(next);
    for (const Lookup *left = lookups.data(), *end = left + lookups.size(); left != end;)
      left = left->run(next);
    return !are_equal(key, next, words);
  }

  [[nodiscard]] bool is_all_patches() const {
    return std::ranges::all_of(lookups, [](const Lookup& lookup) { return lookup.columns == 0; });
  }
  /// As apply(), but faster, if it is all patches. Each then has a word to itself.
  bool patch(const Word* key, Word* next, std::size_t words) const {
    for (std::size_t word = 0; word < words; ++word) next[word] = key[word];
    const auto change = [&](const Patch& one) {
      return (next[one.word] = one.of(key[one.word])) ^ key[one.word];
    };
    Word changed = change(first);
    for (const Lookup& lookup : lookups) changed |= change(lookup.patch);
    return changed != 0;
  }
};

/// Where none of some effects changes anything.
struct Idling {
  bool is_possible = true;
  std::vector<PackedTest> when;
  /// If the first of these that holds is exact, one does change something; if that is not, one may.
  std::vector<PackedCondition> unless;
};

/// Makes effects, and owns their tables. Not for two threads at once.
class EffectMaker {
 public:
  /// All three must outlive this, and this its effects.
  EffectMaker(const Task& task, const KeyLayout& layout, const Pivot& pivot)
      : task_(task), layout_(layout), pivot_(pivot), values_(task.start) {}

  /// The effect is for keys at which `guard` holds, and whose pivot has `code` if that is given. Nothing if
  /// its tables would be too large. Otherwise it is counted among those of `idling`, unless that is null.
  [[nodiscard]] std::optional<Effect> make(const Outcome& outcome, std::optional<Code> code,
                                           const PackedCondition& guard, Idling* idling);

 private:
  class Draft;

  const Task& task_;
  const KeyLayout& layout_;
  const Pivot& pivot_;
  State values_;  ///< Room to try steps out in.
  std::set<std::vector<Effect::Entry>> tables_;
  std::size_t table_bytes_ = 0;
};

}  // namespace clew
