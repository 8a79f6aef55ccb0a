#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace clew {

/// Nothing unless `text` is decimal digits alone, and they fit.
[[nodiscard]] inline std::optional<std::uint64_t> whole_number_in(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace clew
