#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.hpp"

namespace clew::dungeon {

/// The words of prose, or of a name in snake, kebab or camel case, in lower case. Digits make a word of their
/// own.
[[nodiscard]] inline std::vector<std::string> lower_words(std::string_view text) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::vector<std::string> words;
  char last = ' ';
  for (std::size_t i = 0; i < text.size(); last = text[i++]) {
    const char c = text[i];
    const bool ends_acronym = is_upper(last) && i + 1 < text.size() && is_lower(text[i + 1]);
    const bool goes_on = is_digit(c)   ? is_digit(last)
                         : is_lower(c) ? is_lower(last) || is_upper(last)
                                       : is_upper(last) && !ends_acronym;
    if (!is_upper(c) && !is_lower(c) && !is_digit(c)) continue;
    if (!goes_on) words.emplace_back();
    words.back() += ascii_lower(c);
  }
  return words;
}

[[nodiscard]] inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace clew::dungeon
