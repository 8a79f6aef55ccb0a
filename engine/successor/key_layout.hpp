#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "worlds/model/task.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {

/// A key is a state packed into words. Equal states have equal keys.
using Word = std::uint64_t;
/// A value's position among those that its variable can take.
using Code = std::uint32_t;

/// Without a branch for each word, or the call that std::equal makes.
[[nodiscard]] inline bool are_equal(const Word* one, const Word* other, std::size_t words) {
  Word difference = 0;
  for (std::size_t word = 0; word < words; ++word) difference |= one[word] ^ other[word];
  return difference == 0;
}

/// For hashes. Checkpoints depend on it.
[[nodiscard]] inline Word folded_product(Word one, Word other) {
  const auto product = static_cast<__uint128_t>(one) * other;
  return static_cast<Word>(product) ^ static_cast<Word>(product >> 64);
}

/// Whether `key` differs from each of the keys that lie between `first` and it.
[[nodiscard]] inline bool is_first_of_its_value(const Word* first, const Word* key, std::size_t words) {
  while (first != key && !std::equal(key, key + words, first)) first += words;
  return first == key;
}

/// Where one variable lies in a key. It never straddles two words.
struct Field {
  std::uint32_t word = 0;
  std::uint32_t shift = 0;
  std::uint32_t bits = 0;     ///< 0 for a variable that never changes.
  std::vector<Value> values;  ///< By code, and so sorted.

  [[nodiscard]] Word mask() const { return (Word{1} << bits) - 1; }
  [[nodiscard]] Code code_in(const Word* key) const { return static_cast<Code>(key[word] >> shift & mask()); }
  [[nodiscard]] Value value_in(const Word* key) const { return values[code_in(key)]; }
  /// Nothing for a value that the variable can never take.
  [[nodiscard]] std::optional<Code> code_of(Value value) const;
  [[nodiscard]] bool starts_below(unsigned low_bits) const { return word == 0 && shift < low_bits; }
};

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

/// Gives each variable just enough bits for the values that it can take: a thing that is only ever in its
/// room, carried or gone takes two, however many rooms there are, and scenery takes none.
class KeyLayout {
 public:
  /// `possible` must hold every reachable value. The variables of `lowest` take the low bits of word 0.
  /// With `within_bytes`, a field that fits in a byte never straddles two.
  explicit KeyLayout(const ValueSets& possible, const std::vector<VariableId>& lowest = {},
                     bool within_bytes = false);

  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] std::size_t bits() const { return bits_; }
  [[nodiscard]] const Field& field(VariableId variable) const { return fields_[variable]; }

  /// Throws std::logic_error for a value that was held to be impossible: a wrong layout must never pass.
  void pack(const State& state, Word* key) const;
  [[nodiscard]] std::vector<Word> key_of(const State& state) const;
  [[nodiscard]] State unpack(const Word* key) const;
  /// By the values of the variables in order, which does not depend on the layout.
  [[nodiscard]] std::strong_ordering compare(const Word* one, const Word* other) const;

 private:
  IdVector<VariableId, Field> fields_;
  std::size_t words_ = 1;
  std::size_t bits_ = 0;
};

/// A variable's value, or the weight of an action or an outcome. It points into the layout or the task.
class PackedValue {
 public:
  explicit PackedValue(const Field& field) : values_(field.values.data()), bits_(FieldBits::of(field)) {}
  template <class Weighted>
  PackedValue(const Weighted& option, const KeyLayout& layout) : values_(&option.weight) {
    if (option.weight_from) *this = PackedValue(layout.field(*option.weight_from));
  }

  [[nodiscard]] Value in(const Word* key) const { return values_[bits_.in(key)]; }

 private:
  const Value* values_;
  FieldBits bits_;
};

}  // namespace clew
