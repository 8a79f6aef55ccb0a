#pragma once

// What every JSON output has in common. nlohmann's header is dear to compile, so no other header includes it
// unless it hands over a Json. A type that has a to_json() beside it converts by itself, also in a vector.

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

#include "support/count.hpp"
#include "support/diagnostic.hpp"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  template <class AnyJson>
  static void to_json(AnyJson& json, const std::optional<T>& value) {
    json = value ? AnyJson(*value) : AnyJson();
  }
};

namespace clew {

using Json = nlohmann::ordered_json;

inline constexpr int kSchema = 1;

/// Past 2^53 a JavaScript reader would round it, so it is a string.
void to_json(Json& json, const Count& number);
void to_json(Json& json, const Diagnostic& diagnostic);

/// `entry`, and then the file and the line.
[[nodiscard]] Json placed(Json entry, const Location& location);
[[nodiscard]] inline Json unless_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <class Range, class Convert>
Json list(const Range& items, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

/// All ASCII, so that it is safe on a terminal too. A path may hold bytes that are not UTF-8.
[[nodiscard]] std::string bytes_of(const Json& json, int indent = 2);

}  // namespace clew
