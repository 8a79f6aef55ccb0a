#include "support/text.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cwctype>

namespace clew {
namespace {

constexpr std::size_t kLongestName = 120;

bool steers_terminal(std::uint32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

// Edits between two words, ignoring case, where swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t give_up_above) {
  std::array<std::array<std::size_t, kLongestName + 1>, 3> rows;
  for (std::size_t j = 0; j <= b.size(); ++j) rows[0][j] = j;
  const auto same = [&](std::size_t i, std::size_t j) {
    return ascii_lower(a[i - 1]) == ascii_lower(b[j - 1]);
  };
  for (std::size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i - 1) % 3];
    std::size_t least = row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], rows[(i - 2) % 3][j - 2] + 1);
      }
      least = std::min(least, row[j]);
    }
    if (least > give_up_above) return least;
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

std::string printable(std::string_view text) {
  std::string out;
  for (const auto* at = text.begin(); at != text.end();) {
    for (const auto* const invalid = utf8::find_invalid(at, text.end()); at != invalid;) {
      const auto* const first = at;
      const std::uint32_t code = utf8::unchecked::next(at);
      if (!steers_terminal(code)) {
        out.append(first, at);
      } else if (code == '\n' || code == '\t') {
        out += code == '\n' ? "\\n" : "\\t";
      } else {
        out += code < 0x80 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
      }
    }
    if (at != text.end()) out += fmt::format("\\x{:02x}", static_cast<unsigned char>(*at++));
  }
  return out;
}

std::string in_quotes(std::string_view name) {
  if (name.size() <= kLongestName) return fmt::format("'{}'", name);
  std::size_t cut = kLongestName;
  while (cut > 0 && continues_character(name[cut])) --cut;
  return fmt::format("'{}...'", name.substr(0, cut));
}

std::string listed(const std::vector<std::string>& items, std::string_view last) {
  std::string out;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) out += i + 1 < items.size() ? ", " : fmt::format(" {} ", last);
    out += items[i];
  }
  return out;
}

std::string some_of(std::vector<std::string> items, std::size_t most) {
  if (const std::size_t count = items.size(); count > most) {
    items.resize(most);
    items.back() = fmt::format("{} more", with_commas(count - most + 1));
  }
  return listed(items);
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::size_t end = text.size() <= width ? text.size() : text.rfind(' ', width);
    if (end == std::string_view::npos || end == 0) end = std::min(text.find(' ', 1), text.size());
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t begin = 0; !text.empty() && begin <= text.size(); begin += parts.back().size() + 1) {
    parts.emplace_back(text.substr(begin, text.find(separator, begin) - begin));
  }
  return parts;
}

std::string as_typed(std::string_view text) {
  // Unicode's own tables, whatever the user's locale is.
  static const locale_t kUnicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  constexpr char32_t kNoBreakSpace = 0xA0;
  const std::string valid = utf8::replace_invalid(std::string(text));
  std::string words;
  for (auto at = valid.begin(); at != valid.end();) {
    const char32_t c = utf8::next(at, valid.end());
    if (c == ' ' || (c >= '\t' && c <= '\r') || c == kNoBreakSpace) {
      if (!words.empty() && words.back() != ' ') words += ' ';
    } else if (c < 0x80) {
      words += ascii_lower(static_cast<char>(c));
    } else {
      utf8::append(kUnicode != nullptr ? towlower_l(c, kUnicode) : c, std::back_inserter(words));
    }
  }
  if (words.ends_with(' ')) words.pop_back();
  return words;
}

std::string with_commas(const Count& number) {
  std::string digits = number.decimal();
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(const Count& number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1U ? "" : "s");
}

std::string as_size(std::uint64_t bytes) {
  auto amount = static_cast<double>(bytes) / 1024;
  for (const char* unit : {"KiB", "MiB", "GiB"}) {
    if (amount < 1024) return fmt::format("{:.{}f} {}", amount, amount < 10 ? 1 : 0, unit);
    amount /= 1024;
  }
  return fmt::format("{:.1f} TiB", amount);
}

std::optional<std::size_t> closest(std::string_view word, const std::vector<std::string_view>& candidates) {
  if (word.empty() || word.size() > kLongestName) return std::nullopt;
  std::optional<std::size_t> best;
  std::size_t too_far = std::min<std::size_t>((word.size() + 1) / 3, 3) + 1;
  for (std::size_t i = 0; i < candidates.size() && too_far > 0; ++i) {
    const std::string_view other = candidates[i];
    const std::size_t gap = std::max(word.size(), other.size()) - std::min(word.size(), other.size());
    if (gap >= too_far || other.size() > kLongestName) continue;
    if (const std::size_t distance = edit_distance(word, other, too_far); distance < too_far) {
      best = i;
      too_far = distance;
    }
  }
  return best;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& candidates) {
  const auto best = closest(word, candidates);
  return best ? fmt::format("did you mean {}?", in_quotes(candidates[*best])) : "";
}

}  // namespace clew
