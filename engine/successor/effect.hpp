#pragma once

// An outcome's steps, compiled to run on a key.
//
// What the pivot, the guard and earlier steps settle is worked out when compiling. Each step that is left
// becomes a lookup in a table, by the codes of one or two variables. Neighbouring steps share a table where
// they can, so twenty of the form "if x is k, take k from y" cost one load.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "engine/successor/key_layout.hpp"
#include "engine/successor/pivot.hpp"
#include "worlds/model/task.hpp"

namespace clew {

/// Where a field lies, in few bytes. The default reads as 0.
struct FieldBits {
  std::uint32_t word = 0;
  std::uint32_t shift = 0;
  std::uint32_t mask = 0;

  [[nodiscard]] static FieldBits of(const Field& field) {
    return {field.word, field.shift, static_cast<std::uint32_t>(field.mask())};
  }
  [[nodiscard]] Code in(const Word* key) const { return static_cast<Code>(key[word] >> shift) & mask; }
};

/// The weight of an action or an outcome. It points into the model or the layout.
class PackedWeight {
 public:
  template <class Weighted>
  PackedWeight(const Weighted& option, const KeyLayout& layout) : values_(&option.weight) {
    if (!option.weight_from) return;
    bits_ = FieldBits::of(layout.field(*option.weight_from));
    values_ = layout.field(*option.weight_from).values.data();
  }

  [[nodiscard]] std::uint32_t in(const Word* key) const { return values_[bits_.in(key)]; }

 private:
  const std::uint32_t* values_;
  FieldBits bits_;
};

class EffectMaker;

/// Safe from any thread.
class Effect {
  using Entry = std::uint16_t;

  struct Patch {
    Word keep = ~Word{0};
    Word set = 0;
    std::uint32_t word = 0;

    void apply(Word* key, Word more) const { key[word] = (key[word] & keep) + set + more; }
  };
  struct Lookup {
    const Entry* table;  ///< By column + row * columns.
    FieldBits column;
    FieldBits row;
    std::uint32_t columns;
    std::uint32_t skip;  ///< So many lookups, if the entry is 0.
    Patch patch;
    Word scale;  ///< Of the entry, which is added to the patch.
  };

 public:
  /// What is left to do of an effect.
  class Lookups {
   public:
    [[nodiscard]] bool are_done() const { return next_ == end_; }
    void run_next(Word* key) {
      const Lookup& lookup = *next_;
      const Word entry = lookup.table[lookup.column.in(key) + lookup.row.in(key)*lookup.columns];
      next_ += 1 + (lookup.skip & (0U - static_cast<unsigned>(entry == 0)));
      lookup.patch.apply(key, entry * lookup.scale);
    }

   private:
    friend class Effect;
    const Lookup* next_ = nullptr;
    const Lookup* end_ = nullptr;
  };

  /// Starts to run the outcome's steps, and those that follow every move.
  [[nodiscard]] Lookups begin(Word* key) const {
    if (interpreted_ != nullptr) [[unlikely]] {
      interpret(key);
    }
    first_.apply(key, 0);
    Lookups left;
    left.next_ = lookups_.data();
    left.end_ = lookups_.data() + lookups_.size();
    return left;
  }

  /// Runs them all, from `key` into `next`. Returns whether the two differ.
  bool apply(const Word* key, Word* next, std::size_t words) const {
    for (std::size_t word = 0; word < words; ++word) next[word] = key[word];
    for (Lookups left = begin(next); !left.are_done();) left.run_next(next);
    Word changed = 0;
    for (std::size_t word = 0; word < words; ++word) changed |= next[word] ^ key[word];
    return changed != 0;
  }

 private:
  friend class EffectMaker;

  void interpret(Word* key) const;

  Patch first_;
  std::vector<Lookup> lookups_;
  /// Set if the tables would be too large, so that the interpreter runs the steps.
  const Outcome* interpreted_ = nullptr;
  const EffectMaker* maker_ = nullptr;
};

struct PackedOutcome {
  PackedWeight weight;
  Effect effect;
};

/// Makes effects, and owns their tables. Not for two threads at once.
class EffectMaker {
 public:
  /// Where an effect changes nothing.
  struct Idling {
    std::optional<std::vector<PackedTest>> when;  ///< Nothing if that is nowhere.
    /// If the first of these that holds is exact, it does change something; if that is not, it may.
    std::vector<PackedCondition> unless;
  };
  struct Made {
    Effect effect;
    Idling idling;
  };

  /// All three must outlive this, and this its effects.
  EffectMaker(const Task& task, const KeyLayout& layout, const Pivot& pivot)
      : task_(task), layout_(layout), pivot_(pivot), values_(task.start) {}

  /// The effect is for keys whose pivot has `code`, and at which `guard` holds.
  [[nodiscard]] Made make(const Outcome& outcome, Code code, const PackedCondition& guard);

 private:
  friend class Effect;
  class Draft;

  const Task& task_;
  const KeyLayout& layout_;
  const Pivot& pivot_;
  State values_;  ///< Room to try steps out in.
  std::set<std::vector<Effect::Entry>> tables_;
  std::size_t table_bytes_ = 0;
};

}  // namespace clew
