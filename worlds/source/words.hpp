#pragma once

// What readers ask of words, and of short lists of them.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace clew {

/// Of the first item of `list` whose `key` is `wanted`.
template <class List, class Wanted, class Key = std::identity>
[[nodiscard]] std::optional<std::uint32_t> position_in(const List& list, const Wanted& wanted, Key key = {}) {
  const auto found = std::ranges::find(list, wanted, key);
  return found != list.end() ? std::optional(static_cast<std::uint32_t>(found - list.begin())) : std::nullopt;
}

template <class List, class Wanted, class Key = std::identity>
[[nodiscard]] bool contains(const List& list, const Wanted& wanted, Key key = {}) {
  return std::ranges::find(list, wanted, key) != list.end();
}

[[nodiscard]] inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return contains(words, word);
}

[[nodiscard]] constexpr bool is_one_of(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

/// An empty text is not.
[[nodiscard]] constexpr bool is_made_of(std::string_view text, std::string_view set) {
  return !text.empty() && text.find_first_not_of(set) == std::string_view::npos;
}

[[nodiscard]] constexpr bool is_digits(std::string_view text) { return is_made_of(text, "0123456789"); }

}  // namespace clew
