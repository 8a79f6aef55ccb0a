#include "engine/successor/byte_panel.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace clew {

BytePanel::BytePanel(std::span<const PackedCondition> conditions, Tables& tables) {
  constexpr std::size_t kMostTables = (std::size_t{64} << 20) / sizeof(Table);
  const std::uint64_t all =
      conditions.empty() ? 0 : ~std::uint64_t{0} >> (GuardTable::kWidth - conditions.size());
  std::map<const Field*, std::vector<std::uint64_t>> refuted_by_code;
  std::vector<PackedCondition> rest(conditions.size());
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    for (const PackedTest& test : conditions[i].tests) {
      if (test.field->shift % 8 + test.field->bits > 8 || tables.size() >= kMostTables) {
        rest[i].tests.push_back(test);
        continue;
      }
      std::vector<std::uint64_t>& refuted = refuted_by_code[test.field];
      refuted.resize(test.field->mask() + 1);
      for (Code code = 0; code < refuted.size(); ++code) {
        if (std::ranges::binary_search(test.codes, code) == test.negated)
          refuted[code] |= std::uint64_t{1} << i;
      }
    }
  }
  if (std::ranges::any_of(rest, [](const PackedCondition& some) { return !some.tests.empty(); })) {
    rest_.emplace(rest, false);
  }

  Table blank;
  blank.fill(all);
  std::map<std::size_t, Table> by_byte;
  for (const auto& [field, refuted] : refuted_by_code) {
    const std::size_t within =
        std::endian::native == std::endian::little ? field->shift / 8 : 7 - field->shift / 8;
    Table& table = by_byte.try_emplace(field->word * sizeof(Word) + within, blank).first->second;
    const std::size_t shift = field->shift % 8;
    const std::size_t mask = field->mask();
    for (std::size_t value = 0; value < table.size(); ++value)
      table[value] &= ~refuted[value >> shift & mask];
  }
  if (by_byte.empty()) by_byte.emplace(0, blank);

  std::size_t count = 0;
  for (const auto& [byte, table] : by_byte) {
    if (count > 0 && count % first_.size() == 0) more_.emplace_back();
    Slices& slices = more_.empty() ? first_ : more_.back();
    // Reading a slice twice does no harm, so the last fills the places that are left.
    std::fill(slices.begin() + count++ % slices.size(), slices.end(),
              Slice{tables.insert(table).first->data(), byte});
  }
}

}  // namespace clew
