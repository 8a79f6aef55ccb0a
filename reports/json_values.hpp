#pragma once

// What every JSON output has in common.

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

#include "support/count.hpp"
#include "support/diagnostic.hpp"

namespace clew {

using Json = nlohmann::ordered_json;

inline constexpr int kSchema = 1;

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// Past 2^53 a JavaScript reader would round it, so it is a string.
inline Json count(const std::optional<Count>& number) {
  if (!number) return nullptr;
  return *number > std::uint64_t{1} << 53 ? Json(number->decimal()) : Json(number->at_most());
}

template <class Range, class Convert>
Json list(const Range& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

[[nodiscard]] Json diagnostic_json(const Diagnostic& diagnostic);

/// All ASCII, so that it is safe on a terminal too. A path may hold bytes that are not UTF-8.
inline std::string bytes_of(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace clew
