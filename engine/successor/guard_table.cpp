#include "engine/successor/guard_table.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace clew {
namespace {

// A table of 2^8 entries is 2 KiB, so the slices of a few rooms fit in the nearest cache.
constexpr std::uint32_t kSliceBits = 8;
constexpr std::size_t kMaxTableBytes = std::size_t{32} << 20;
constexpr std::uint64_t kEvery = ~std::uint64_t{0};

}  // namespace

std::uint64_t GuardTable::List::at(Code code) const {
  const auto found = std::ranges::lower_bound(named, code, {}, &std::pair<Code, std::uint64_t>::first);
  return found != named.end() && found->first == code ? found->second : otherwise;
}

// In the order that the variables lie in the key.
std::vector<GuardTable::List> GuardTable::lists_of(std::span<const PackedCondition> conditions) {
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, const Field*>, List> by_position;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const std::uint64_t others = ~(std::uint64_t{1} << i);
    for (const PackedTest& test : conditions[i].tests) {
      const Field* field = test.field;
      List& list =
          by_position.try_emplace({field->word, field->shift, field->bits, field}, List{field, kEvery, {}})
              .first->second;
      for (const Code code : test.codes) {
        const auto place =
            std::ranges::lower_bound(list.named, code, {}, &std::pair<Code, std::uint64_t>::first);
        if (place == list.named.end() || place->first != code) {
          list.named.emplace(place, code, list.otherwise);
        }
      }
      for (auto& [code, allowed] : list.named) {
        if (std::ranges::binary_search(test.codes, code) == test.negated) allowed &= others;
      }
      if (!test.negated) list.otherwise &= others;
    }
  }
  std::vector<List> lists;
  lists.reserve(by_position.size());
  for (auto& [position, list] : by_position) lists.push_back(std::move(list));
  return lists;
}

GuardTable::GuardTable(std::span<const PackedCondition> conditions, bool tabulate)
    : all_(conditions.empty() ? 0 : kEvery >> (kWidth - conditions.size())) {
  std::vector<List> lists = lists_of(conditions);
  for (std::size_t begin = 0, end = 0; begin < lists.size(); begin = end) {
    const Field& first = *lists[begin].field;
    const auto fits = [&](const Field& field) {
      return field.word == first.word && field.shift + field.bits <= first.shift + kSliceBits;
    };
    while (tabulate && end < lists.size() && fits(*lists[end].field)) ++end;
    if (end > begin) {
      add_slice(std::span(lists).subspan(begin, end - begin));
    } else {
      lists_.push_back(std::move(lists[end++]));
    }
  }
}

void GuardTable::add_slice(std::span<const List> lists) {
  const Field& first = *lists.front().field;
  const Field& last = *lists.back().field;
  const std::uint32_t size = 1U << (last.shift + last.bits - first.shift);
  const auto table = static_cast<std::uint32_t>(tables_.size());
  slices_.push_back({first.word, first.shift, size - 1, table});
  tables_.resize(table + size, kEvery);
  std::vector<std::uint64_t> by_code;
  for (const List& list : lists) {
    by_code.assign(list.field->mask() + 1, list.otherwise);
    for (const auto& [code, allowed] : list.named) by_code[code] = allowed;
    const std::uint32_t offset = list.field->shift - first.shift;
    for (std::uint32_t value = 0; value < size; ++value) {
      tables_[table + value] &= by_code[value >> offset & list.field->mask()];
    }
  }
}

std::uint64_t GuardTable::listed(const Word* key) const {
  std::uint64_t bits = kEvery;
  for (const List& list : lists_) bits &= list.at(list.field->code_in(key));
  return bits;
}

std::vector<GuardTable> GuardTableMaker::make(std::span<const PackedCondition> conditions) {
  std::vector<GuardTable> panels;
  for (std::size_t first = 0; first < conditions.size(); first += GuardTable::kWidth) {
    const auto some = conditions.subspan(first, std::min(GuardTable::kWidth, conditions.size() - first));
    table_bytes_ += panels.emplace_back(some, table_bytes_ < kMaxTableBytes).table_bytes();
  }
  return panels;
}

GuardTable guard_table_for(const KeyLayout& layout, const Condition& condition) {
  const PackedCondition packed = pack_condition(layout, condition);
  return {std::span(&packed, 1), true};
}

std::vector<GuardTable> guard_tables_for(const KeyLayout& layout, const std::vector<Condition>& conditions) {
  std::vector<PackedCondition> packed;
  packed.reserve(conditions.size());
  for (const Condition& condition : conditions) packed.push_back(pack_condition(layout, condition));
  return GuardTableMaker().make(packed);
}

GuardTable guard_table_for_cells(const KeyLayout& layout, Condition condition, unsigned low_bits) {
  std::erase_if(condition, [&](const Test& test) {
    const Field& field = layout.field(test.variable);
    return field.word == 0 && field.shift < low_bits;
  });
  return guard_table_for(layout, condition);
}

}  // namespace clew
