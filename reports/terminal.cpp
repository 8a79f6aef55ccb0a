#include "reports/terminal.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <array>

#include "support/id_vector.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::size_t kWidth = 100;

// By tone.
constexpr std::array kEscapes{"", "\x1b[1m", "\x1b[2m", "\x1b[1;32m", "\x1b[1;31m", "\x1b[1;33m"};

// East Asian characters and emoji take two cells, and combining accents none.
std::size_t cells(std::string_view printable_text) {
  std::size_t total = 0;
  for (const auto* at = printable_text.begin(); at != printable_text.end();) {
    const std::uint32_t code = utf8::unchecked::next(at);
    const bool wide =
        (code >= 0x2E80 && code <= 0xD7A3) || (code >= 0xFF01 && code <= 0xFF60) || code >= 0x1F300;
    if (code < 0x300 || code > 0x36F) total += wide ? 2 : 1;
  }
  return total;
}

std::string without_tabs(std::string text) {
  std::ranges::replace(text, '\t', ' ');
  return text;
}

}  // namespace

Terminal& Terminal::add(std::string_view text, Tone tone) {
  const std::string safe = printable(text);
  text_ +=
      colour_ && tone != Tone::plain ? fmt::format("{}{}\x1b[0m", kEscapes.at(index_of(tone)), safe) : safe;
  column_ += cells(safe);
  return *this;
}

Terminal& Terminal::wrap(std::string_view text, Tone tone) {
  const std::size_t indent = column_;
  for (bool first = true; !text.empty(); first = false) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (!first) column_ + 1 + cells(printable(word)) > kWidth ? end_line().pad(indent) : add(" ");
    add(word, tone);
  }
  return *this;
}

Terminal& Terminal::pad(std::size_t column) {
  const std::size_t least = column_ == 0 ? 0 : 1;
  return add(std::string(column > column_ ? column - column_ : least, ' '));
}

Terminal& Terminal::end_line() {
  text_ += '\n';
  column_ = 0;
  return *this;
}

Terminal& Terminal::quote(const Location& location, Tone tone) {
  if (location.line == 0) return *this;
  const std::string number = fmt::format("{:>5} | ", location.line);
  add(number, Tone::faint).add(without_tabs(location.before));
  const std::size_t begin = column_;
  add(without_tabs(location.marked));
  const std::size_t length = std::max<std::size_t>(column_ - begin, 1);
  add(without_tabs(location.after)).end_line();
  pad(number.size() - 2).add("|", Tone::faint).pad(begin);
  return add(fmt::format("{:~<{}}", "^", length), tone).end_line();
}

Terminal& Terminal::add(const Diagnostic& diagnostic) {
  const bool is_error = diagnostic.severity == Severity::error;
  const Tone tone = is_error ? Tone::bad : Tone::wary;
  add(file_and_line(diagnostic.location, true) + ": ", Tone::strong)
      .add(is_error ? "error: " : "warning: ", tone);
  add(diagnostic.message);
  if (diagnostic.pointer && !diagnostic.pointer->empty())
    add(fmt::format(" [{}]", *diagnostic.pointer), Tone::faint);
  end_line().quote(diagnostic.location, tone);
  if (!diagnostic.hint.empty()) add("note: ", Tone::strong).wrap(diagnostic.hint).end_line();
  return *this;
}

std::string file_and_line(const Location& location, bool with_column) {
  if (location.line == 0) return location.file;
  if (!with_column) return fmt::format("{}:{}", location.file, location.line);
  return fmt::format("{}:{}:{}", location.file, location.line, location.column);
}

std::string with_place(const std::string& text, const Location& location) {
  return location.line == 0 ? text : fmt::format("{} ({})", text, file_and_line(location));
}

std::string with_hint(const Diagnostic& diagnostic) {
  return diagnostic.hint.empty() ? diagnostic.message : diagnostic.message + "; " + diagnostic.hint;
}

}  // namespace clew
