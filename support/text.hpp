#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/count.hpp"

namespace clew {

/// `text` on one line, with nothing that a terminal would obey: control characters, direction overrides
/// and bytes that are not UTF-8 are written as escapes.
[[nodiscard]] std::string printable(std::string_view text);

/// `name` in single quotes, shortened if it is very long.
[[nodiscard]] std::string in_quotes(std::string_view name);

/// "a", "a and b", "a, b and c", with `last` for the word "and".
[[nodiscard]] std::string listed(const std::vector<std::string>& items, std::string_view last = "and");

/// The same as listed(), but of more than `most` items it gives the first few "and 12 more".
[[nodiscard]] std::string some_of(std::vector<std::string> items, std::size_t most);

/// `text` broken at spaces into lines of about `width` bytes. A longer word has a line to itself.
[[nodiscard]] std::vector<std::string> wrapped(std::string_view text, std::size_t width);

/// Without the white space at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// The parts between separators; none for an empty text.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);

/// In lower case, with single spaces between its words.
[[nodiscard]] std::string as_typed(std::string_view text);

/// "1,234,567".
[[nodiscard]] std::string with_commas(const Count& number);

/// "1 move", "1,200 moves".
[[nodiscard]] std::string counted(const Count& number, std::string_view noun);

/// "1.5 GiB".
[[nodiscard]] std::string as_size(std::uint64_t bytes);

/// The position of the candidate that `word` is most likely a slip for, if any is close enough.
[[nodiscard]] std::optional<std::size_t> closest(std::string_view word,
                                                 const std::vector<std::string_view>& candidates);

/// "did you mean 'x'?", or nothing.
[[nodiscard]] std::string did_you_mean(std::string_view word,
                                       const std::vector<std::string_view>& candidates);

[[nodiscard]] constexpr char ascii_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Whether `byte` is in the middle of a UTF-8 character.
[[nodiscard]] constexpr bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

}  // namespace clew
