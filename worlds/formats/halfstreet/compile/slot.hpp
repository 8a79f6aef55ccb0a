#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "worlds/model/building.hpp"
#include "worlds/model/datum.hpp"

namespace clew::halfstreet {

[[nodiscard]] inline std::optional<double> number_of(const Datum& datum) {
  const double* number = std::get_if<double>(&datum.value);
  return number != nullptr ? std::optional(*number) : std::nullopt;
}
[[nodiscard]] inline bool is_true(const Datum& datum) { return datum == Datum{true}; }
[[nodiscard]] bool is_truthy(const Datum& datum);
/// As a file would have it; "unset" for none.
[[nodiscard]] std::string spelling_of(const Datum& datum);

/// A flag or a piece of item state: a variable, and what each of its values stands for.
struct Slot {
  VariableId variable{};
  /// The numbers come last, in rising order.
  std::vector<Datum> values;

  void allow(const Datum& datum);

  [[nodiscard]] const Datum& in(const State& state) const { return values[state[variable]]; }
  [[nodiscard]] Value index(const Datum& datum) const;
  [[nodiscard]] Test where(const std::function<bool(const Datum&)>& wanted, Span at) const;
  /// By the game's comparison, in which a list equals nothing.
  [[nodiscard]] Test is(const Datum& datum, Span at) const;
  [[nodiscard]] Test is_not(const Datum& datum, Span at) const {
    return where([&](const Datum& other) { return other != datum; }, at);
  }
  [[nodiscard]] Step set(const Datum& datum, Span at, Condition when = {}) const {
    return assign(variable, index(datum), at, std::move(when));
  }
  /// Steps that apply `change` once to a number, where `when` holds. It must move all numbers the same way,
  /// or leave them.
  [[nodiscard]] std::vector<Step> count(const std::function<double(double)>& change, const Condition& when,
                                        Span at) const;
};

}  // namespace clew::halfstreet
