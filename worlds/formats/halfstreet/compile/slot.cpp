#include "worlds/formats/halfstreet/compile/slot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

namespace clew::halfstreet {
namespace {

std::vector<Datum>::const_iterator place_for(const std::vector<Datum>& values, const Datum& datum) {
  const auto number = number_of(datum);
  return std::partition_point(values.begin(), values.end(), [&](const Datum& other) {
    return !number_of(other) || (number && *number_of(other) < *number);
  });
}

}  // namespace

bool is_truthy(const Datum& datum) {
  return datum != Datum{} && datum != Datum{false} && datum != Datum{0.0} && datum != Datum{std::string()};
}

std::string spelling_of(const Datum& datum) {
  if (const bool* truth = std::get_if<bool>(&datum.value)) return *truth ? "true" : "false";
  if (const auto number = number_of(datum)) return fmt::format("{}", *number);
  if (const auto* text = std::get_if<std::string>(&datum.value)) return '"' + *text + '"';
  const auto* list = std::get_if<Datum::List>(&datum.value);
  if (list == nullptr) return "unset";
  std::vector<std::string> items;
  for (const Datum& item : *list) items.push_back(spelling_of(item));
  return fmt::format("[{}]", fmt::join(items, ", "));
}

void Slot::allow(const Datum& datum) {
  const auto place = place_for(values, datum);
  const bool is_known = number_of(datum) ? place != values.end() && *place == datum
                                         : std::find(values.cbegin(), place, datum) != place;
  if (!is_known) values.insert(place, datum);
}

Value Slot::index(const Datum& datum) const {
  const auto found = number_of(datum) ? place_for(values, datum) : std::ranges::find(values, datum);
  if (found == values.end() || *found != datum) throw std::logic_error("a value of a vault was not foreseen");
  return static_cast<Value>(found - values.begin());
}

Test Slot::where(const std::function<bool(const Datum&)>& wanted, Span at) const {
  Test test{.variable = variable, .source = at};
  for (Value value = 0; value < values.size(); ++value) {
    if (wanted(values[value])) test.values.push_back(value);
  }
  return test;
}

Test Slot::is(const Datum& datum, Span at) const {
  return where(
      [&](const Datum& other) { return other == datum && !std::holds_alternative<Datum::List>(other.value); },
      at);
}

std::vector<Step> Slot::count(const std::function<double(double)>& change, const Condition& when,
                              Span at) const {
  std::vector<Step> steps;
  for (Value value = 0; value < values.size(); ++value) {
    const auto number = number_of(values[value]);
    if (!number || change(*number) == *number) continue;
    const auto amount =
        static_cast<std::int32_t>(index({change(*number)})) - static_cast<std::int32_t>(value);
    if (steps.empty() || steps.back().amount != amount)
      steps.push_back(shift(variable, amount, at, joined(when, {among(variable, {}, at)})));
    steps.back().when.back().values.push_back(value);
  }
  // No step may take up a value that an earlier one has just moved.
  if (!steps.empty() && steps.back().amount > 0) std::ranges::reverse(steps);
  return steps;
}

}  // namespace clew::halfstreet
