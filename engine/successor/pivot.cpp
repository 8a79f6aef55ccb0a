#include "engine/successor/pivot.hpp"

#include <iterator>

namespace clew {
namespace {

std::vector<Code> codes_of(const Field& field, const std::vector<Value>& values) {
  std::vector<Code> codes;
  for (const Value value : values) {
    if (const auto code = field.code_of(value)) codes.push_back(*code);
  }
  return codes;
}

}  // namespace

PackedCondition pack_condition(const KeyLayout& layout, const Condition& condition) {
  PackedCondition packed;
  for (const Test& test : condition) {
    const Field& field = layout.field(test.variable);
    packed.tests.push_back({&field, codes_of(field, test.values), test.negated});
  }
  return packed;
}

std::optional<Value> Pivot::known(VariableId variable, std::optional<Code> code) const {
  const Field& field = layout_.field(variable);
  if (&field == field_ && code) return field.values[*code];
  if (field.bits == 0) return field.values[0];
  return std::nullopt;
}

bool Pivot::narrow(const Condition& condition, Code code, PackedCondition& packed) const {
  for (const Test& test : condition) {
    const auto own = known(test.variable, code);
    const auto other = test.same_as ? known(*test.same_as, code) : std::nullopt;
    if (test.same_as && !other) {
      packed.exact = false;
    } else if (own) {
      if ((own == other || std::ranges::binary_search(test.values, *own)) == test.negated) return false;
    } else {
      const Field& field = layout_.field(test.variable);
      std::vector<Code> codes = codes_of(field, test.values);
      const auto met = other ? field.code_of(*other) : std::nullopt;
      if (met && !std::ranges::binary_search(codes, *met))
        codes.insert(std::ranges::lower_bound(codes, *met), *met);
      const std::size_t passing = test.negated ? field.values.size() - codes.size() : codes.size();
      if (passing == 0) return false;
      if (passing < field.values.size()) packed.tests.push_back({&field, std::move(codes), test.negated});
    }
  }
  return true;
}

std::optional<std::vector<Code>> Pivot::codes_for(const Condition& condition) const {
  for (const Test& test : condition) {
    if (test.negated) continue;
    const Field& field = layout_.field(test.variable);
    if (&field == field_ && !test.same_as) return codes_of(field, test.values);
    if (test.same_as && &layout_.field(*test.same_as) == field_ && codes_of(field, test.values).empty()) {
      return codes_of(*field_, field.values);
    }
  }
  return std::nullopt;
}

void PivotIndex::add(const Condition& condition) {
  if (const auto codes = pivot_.codes_for(condition)) {
    for (const Code code : *codes) tied_[code].push_back(count_);
  } else {
    untied_.push_back(count_);
  }
  ++count_;
}

std::vector<std::uint32_t> PivotIndex::candidates(Code code) const {
  std::vector<std::uint32_t> all;
  std::ranges::merge(tied_[code], untied_, std::back_inserter(all));
  return all;
}

}  // namespace clew
