#include "engine/successor/guard_table.hpp"

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <map>
#include <tuple>
#include <unordered_set>

namespace clew {
namespace {

// A table of 2^8 entries is 2 KiB, so the slices of a few rooms fit in the nearest cache.
constexpr std::uint32_t kSliceBits = 8;
constexpr std::uint64_t kEvery = ~std::uint64_t{0};

template <class Named>
auto place_among(Named& named, Code code) {
  return std::ranges::lower_bound(named, code, {}, &std::pair<Code, std::uint64_t>::first);
}

}  // namespace

struct GuardTable::Storage {
  std::unordered_set<std::vector<std::uint64_t>, boost::hash<std::vector<std::uint64_t>>> tables;
  std::size_t bytes = 0;
};

std::uint64_t GuardTable::listed(const Word* key) const {
  std::uint64_t bits = kEvery;
  for (const List& list : lists_) {
    const Code code = list.field->code_in(key);
    const auto found = place_among(list.named, code);
    bits &= found != list.named.end() && found->first == code ? found->second : list.otherwise;
  }
  return bits;
}

GuardTableMaker::GuardTableMaker(bool by_bytes, std::size_t most_bytes)
    : by_bytes_(by_bytes), most_bytes_(most_bytes), storage_(std::make_shared<GuardTable::Storage>()) {}

// In the order that the variables lie in the key.
std::vector<GuardTable::List> GuardTableMaker::lists_of(std::span<const PackedCondition> conditions) {
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, const Field*>, GuardTable::List>
      by_position;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const std::uint64_t others = ~(std::uint64_t{1} << i);
    for (const PackedTest& test : conditions[i].tests) {
      const Field* field = test.field;
      const std::tuple position{field->word, field->shift, field->bits, field};
      auto& list = by_position.try_emplace(position, GuardTable::List{field, kEvery, {}}).first->second;
      for (const Code code : test.codes) {
        const auto place = place_among(list.named, code);
        if (place == list.named.end() || place->first != code)
          list.named.emplace(place, code, list.otherwise);
      }
      for (auto& [code, allowed] : list.named) {
        if (!test.allows(code)) allowed &= others;
      }
      if (!test.negated) list.otherwise &= others;
    }
  }
  std::vector<GuardTable::List> lists;
  lists.reserve(by_position.size());
  for (auto& [position, list] : by_position) lists.push_back(std::move(list));
  return lists;
}

GuardTable::Slice GuardTableMaker::slice_of(std::span<const GuardTable::List> lists, std::uint32_t shift) {
  const Field& last = *lists.back().field;
  const std::uint32_t size = 1U << (by_bytes_ ? kSliceBits : last.shift + last.bits - shift);
  std::vector<std::uint64_t> table(size, kEvery);
  std::vector<std::uint64_t> by_code;
  for (const GuardTable::List& list : lists) {
    const Word mask = list.field->mask();
    by_code.assign(mask + 1, list.otherwise);
    for (const auto& [code, allowed] : list.named) by_code[code] = allowed;
    const std::uint32_t offset = list.field->shift - shift;
    for (std::uint32_t value = 0; value < size; ++value) table[value] &= by_code[value >> offset & mask];
  }
  const auto [stored, is_new] = storage_->tables.insert(std::move(table));
  if (is_new) storage_->bytes += size * sizeof(std::uint64_t);
  const std::uint32_t byte = std::endian::native == std::endian::little ? shift / 8 : 7 - shift / 8;
  return {stored->data(), last.word, shift, size - 1, last.word * 8 + byte};
}

GuardTable GuardTableMaker::make_one(std::span<const PackedCondition> conditions) {
  GuardTable made;
  made.all_ = conditions.empty() ? 0 : kEvery >> (GuardTable::kWidth - conditions.size());
  made.storage_ = storage_;
  std::vector<GuardTable::List> lists = lists_of(conditions);
  for (std::size_t begin = 0, end = 0; begin < lists.size(); begin = end) {
    const Field& first = *lists[begin].field;
    const std::uint32_t shift = by_bytes_ ? first.shift / 8 * 8 : first.shift;
    const auto fits = [&](const Field& field) {
      return field.word == first.word && field.shift + field.bits <= shift + kSliceBits;
    };
    while (storage_->bytes < most_bytes_ && end < lists.size() && fits(*lists[end].field)) ++end;
    if (end > begin) {
      made.slices_.push_back(slice_of(std::span(lists).subspan(begin, end - begin), shift));
    } else {
      made.lists_.push_back(std::move(lists[end++]));
    }
  }
  // Reading a slice twice does no harm, so the last fills the places that are left.
  while (by_bytes_ && made.slices_.size() % 4 != 0) made.slices_.push_back(made.slices_.back());
  return made;
}

std::vector<GuardTable> GuardTableMaker::make(std::span<const PackedCondition> conditions) {
  std::vector<GuardTable> tables;
  for (std::size_t first = 0; first < conditions.size(); first += GuardTable::kWidth)
    tables.push_back(
        make_one(conditions.subspan(first, std::min(GuardTable::kWidth, conditions.size() - first))));
  return tables;
}

GuardTable guard_table_for(const KeyLayout& layout, const Condition& condition) {
  return std::move(guard_tables_for(layout, {condition}).front());
}

std::vector<GuardTable> guard_tables_for(const KeyLayout& layout, const std::vector<Condition>& conditions) {
  std::vector<PackedCondition> packed;
  for (const Condition& condition : conditions) packed.push_back(pack_condition(layout, condition));
  return GuardTableMaker().make(packed);
}

GuardTable guard_table_for_cells(const KeyLayout& layout, Condition condition, unsigned low_bits) {
  std::erase_if(condition,
                [&](const Test& test) { return layout.field(test.variable).starts_below(low_bits); });
  return guard_table_for(layout, condition);
}

}  // namespace clew
