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

#include "engine/key_layout.hpp"
#include "engine/pivot.hpp"
#include "worlds/model.hpp"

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

class Effect {
 public:
  /// Runs the outcome's steps, and those that follow every move. Safe from any thread.
  void apply(Word* key) const {
    if (is_patch_) [[likely]] {
      last_.apply(key, 0);
    } else {
      run(key);
    }
  }

 private:
  friend class EffectMaker;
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
    /// If this is not 0, nothing is written: an entry of 0 skips so many lookups.
    std::uint32_t skip;
    Patch patch;
    std::uint32_t shift;  ///< Of the entry, which is added to the patch.
  };

  void run(Word* key) const;

  Patch last_;
  bool is_patch_ = false;
  std::vector<Lookup> lookups_;
  /// Set if the tables would be too large, so that the interpreter runs the steps.
  const Outcome* interpreted_ = nullptr;
  const EffectMaker* maker_ = nullptr;
};

/// Makes effects, and owns their tables. Not for two threads at once.
class EffectMaker {
 public:
  struct Made {
    Effect effect;
    /// Nothing if the effect always changes the key. Otherwise it does so wherever this fails and, if this
    /// is exact, only there.
    std::optional<PackedCondition> idle;
  };

  /// All three must outlive this, and this its effects.
  EffectMaker(const Model& model, const KeyLayout& layout, const Pivot& pivot)
      : model_(model), layout_(layout), pivot_(pivot), values_(model.start) {}

  /// The effect is for keys whose pivot has `code`, and at which `guard` holds.
  [[nodiscard]] Made make(const Outcome& outcome, Code code, const PackedCondition& guard);

 private:
  friend class Effect;
  class Draft;

  const Model& model_;
  const KeyLayout& layout_;
  const Pivot& pivot_;
  State values_;  ///< Room to try steps out in.
  std::set<std::vector<Effect::Entry>> tables_;
  std::size_t table_bytes_ = 0;
};

}  // namespace clew
