#include "engine/successor/key_layout.hpp"

#include <bit>
#include <stdexcept>

namespace clew {

std::optional<Code> Field::code_of(Value value) const {
  const auto found = std::ranges::lower_bound(values, value);
  if (found == values.end() || *found != value) return std::nullopt;
  return static_cast<Code>(found - values.begin());
}

KeyLayout::KeyLayout(const ValueSets& possible, const std::vector<VariableId>& lowest, bool within_bytes)
    : fields_(possible.size()) {
  std::vector<VariableId> order = lowest;
  for (const VariableId variable : possible.ids()) {
    if (std::ranges::find(lowest, variable) == lowest.end()) order.push_back(variable);
  }
  std::vector<std::uint32_t> used{0};
  std::size_t first_open = 0;
  for (const VariableId variable : order) {
    Field& field = fields_[variable] = {.values = values_in(possible[variable])};
    field.bits = static_cast<std::uint32_t>(std::bit_width(field.values.size() - 1));
    if (field.bits == 0) continue;
    const auto place_after = [&](std::uint32_t taken) {
      return within_bytes && taken % 8 + field.bits > 8 ? (taken + 7) / 8 * 8 : taken;
    };
    std::size_t word = first_open;
    while (word < used.size() && place_after(used[word]) + field.bits > 64) ++word;
    if (word == used.size()) used.push_back(0);
    field.word = static_cast<std::uint32_t>(word);
    field.shift = place_after(used[word]);
    used[word] = field.shift + field.bits;
    bits_ += field.bits;
    while (first_open < used.size() && used[first_open] == 64) ++first_open;
  }
  words_ = used.size();
}

void KeyLayout::pack(const State& state, Word* key) const {
  std::fill_n(key, words_, 0);
  for (const VariableId variable : fields_.ids()) {
    const Field& field = fields_[variable];
    const auto code = field.code_of(state[variable]);
    if (!code) throw std::logic_error("a variable took a value that was held to be impossible");
    key[field.word] |= Word{*code} << field.shift;
  }
}

std::vector<Word> KeyLayout::key_of(const State& state) const {
  std::vector<Word> key(words_);
  pack(state, key.data());
  return key;
}

State KeyLayout::unpack(const Word* key) const {
  State state(fields_.size());
  for (const VariableId variable : fields_.ids()) state[variable] = fields_[variable].value_in(key);
  return state;
}

std::strong_ordering KeyLayout::compare(const Word* one, const Word* other) const {
  for (const Field& field : fields_) {
    if (field.code_in(one) != field.code_in(other)) return field.code_in(one) <=> field.code_in(other);
  }
  return std::strong_ordering::equal;
}

}  // namespace clew
