#pragma once

// What wording and layout do to lists and strings all the time.

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/text.hpp"

namespace clew {

using Strings = std::vector<std::string>;

/// What `convert` makes of each item.
template <class Range, class Convert>
[[nodiscard]] auto mapped(const Range& items, const Convert& convert) {
  std::vector<std::decay_t<decltype(convert(*std::begin(items)))>> results;
  for (const auto& item : items) results.push_back(convert(item));
  return results;
}

/// Of the first item that passes `test`, or the number of items.
template <class Range, class Predicate>
[[nodiscard]] std::size_t position_of(const Range& items, const Predicate& test) {
  return static_cast<std::size_t>(std::ranges::find_if(items, test) - items.begin());
}

template <class T>
void add_once(std::vector<T>& items, const T& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

template <class T>
void append_all(std::vector<T>& items, const std::vector<T>& more) {
  items.insert(items.end(), more.begin(), more.end());
}

/// The first `most` items, or all if they are fewer.
template <class Range>
[[nodiscard]] auto first_few(const Range& items, std::size_t most) {
  return std::span(items).first(std::min(items.size(), most));
}

/// No more than `most`, evenly spread, and the last among them.
template <class T>
[[nodiscard]] std::vector<T> evenly_sampled(const std::vector<T>& items, std::size_t most) {
  std::vector<T> sample;
  const std::size_t kept = std::min(items.size(), most);
  for (std::size_t i = 1; i <= kept; ++i) sample.push_back(items[i * items.size() / kept - 1]);
  return sample;
}

[[nodiscard]] inline std::string separated(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

/// Those that are not empty, one after another.
[[nodiscard]] inline std::string spaced(Strings words, std::string_view separator = " ") {
  std::erase(words, "");
  return separated(words, separator);
}

/// If it has more than `most` bytes: its first whole characters, and "...".
[[nodiscard]] inline std::string truncated(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  while (most > 0 && continues_character(text[most])) --most;
  return std::string(text.substr(0, most)) + "...";
}

/// With each character that is in `escapes` replaced.
[[nodiscard]] inline std::string escaped(std::string_view text,
                                         std::initializer_list<std::pair<char, const char*>> escapes) {
  std::string out;
  for (const char c : text) {
    const auto* escape = std::ranges::find(escapes, c, &std::pair<char, const char*>::first);
    escape != escapes.end() ? out += escape->second : out += c;
  }
  return out;
}

[[nodiscard]] inline std::string capitalised(std::string text, std::size_t letters = 1) {
  for (char& c : std::span(text).first(std::min(letters, text.size())))
    c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return text;
}

/// `text` on one line, to go between the tags or the quotes of XML or HTML and stay text.
[[nodiscard]] inline std::string xml_text(std::string_view text) {
  // printable() also removes every character that XML forbids.
  return escaped(printable(text), {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}});
}

}  // namespace clew
