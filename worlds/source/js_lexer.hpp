#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "worlds/source/diagnostic_log.hpp"
#include "worlds/source/source_file.hpp"

namespace clew::js {

[[nodiscard]] inline bool is_newline(char32_t c) {
  return c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029;
}
[[nodiscard]] inline bool is_space(char32_t c) {
  return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == 0xA0 || c == 0xFEFF || c == 0x1680 ||
         (c >= 0x2000 && c <= 0x200A) || c == 0x202F || c == 0x205F || c == 0x3000;
}

struct Token {
  enum class Kind { end, word, number, string, symbol };

  Kind kind = Kind::end;
  std::string text;  ///< A string's value, with escapes decoded; otherwise as typed.
  Span span;
  bool starts_line = false;

  /// What is wrong with it. It is carried, not reported, since code that is being skipped needs no remarks.
  struct Flaw {
    Span at;
    std::string message;
    std::string hint;
    bool is_code = false;    ///< Valid JavaScript, but not data.
    bool runs_away = false;  ///< It never ends, so nothing after it can be trusted.
  } flaw;

  [[nodiscard]] bool is(std::string_view typed) const { return kind != Kind::string && text == typed; }
};

/// Cuts JavaScript or JSON into tokens. `text` must be UTF-8.
class Lexer {
 public:
  explicit Lexer(std::string_view text);
  /// Reads the file from `offset` on, within the run's limits. Throws OutOfBudget.
  Lexer(const DiagnosticLog& log, std::size_t offset);
  [[nodiscard]] Token next();

 private:
  [[nodiscard]] char32_t peek() const;
  char32_t take();
  bool take_if(std::string_view expected);
  [[nodiscard]] Span span_from(std::size_t begin) const;
  void flag(Token& token, std::size_t begin, std::string message, std::string hint = "");

  void skip_blanks(Token& token);
  void read_number();
  void read_string(Token& token);
  [[nodiscard]] bool is_apostrophe(std::size_t quote) const;
  void read_escape(Token& token);
  void read_interpolation(Token& token);
  [[nodiscard]] char32_t read_code_point(char kind);
  [[nodiscard]] char32_t read_hex(std::size_t digits);

  std::string_view text_;
  std::size_t at_ = 0;
  const DiagnosticLog* log_ = nullptr;
  std::size_t heeded_at_ = 0;
};

}  // namespace clew::js
