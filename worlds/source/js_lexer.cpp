#include "worlds/source/js_lexer.hpp"

#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <iterator>

namespace clew::js {
namespace {

constexpr char32_t kNothing = 0x110000;  // Past the last code point: the end of the text, or a bad escape.

bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
bool is_letter(char32_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
bool is_curly_quote(char32_t c) { return c == U'‘' || c == U'’' || c == U'“' || c == U'”'; }
bool is_word_part(char32_t c) {
  if (c < 0x80) return is_letter(c) || is_digit(c) || c == '_' || c == '$';
  const bool is_punctuation = c < 0xAA || c == U'×' || c == U'÷' ||
                              (c >= 0x2000 && c <= 0x206F && c != 0x200C && c != 0x200D) ||
                              (c >= 0x2190 && c <= 0x2BFF) || (c >= 0x1F000 && c <= 0x1FAFF);
  return c != kNothing && !is_punctuation && !is_space(c);
}
bool is_high_surrogate(char32_t c) { return c >= 0xD800 && c < 0xDC00; }
bool is_low_surrogate(char32_t c) { return c >= 0xDC00 && c < 0xE000; }

void append(std::string& text, char32_t c) { utf8::unchecked::append(c, std::back_inserter(text)); }

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
  if (text.starts_with("#!")) at_ = std::min(text.find_first_of("\r\n"), text.size());
}

Lexer::Lexer(const DiagnosticLog& log, std::size_t offset) : Lexer(log.file().text()) {
  at_ = std::max(at_, offset);
  log_ = &log;
}

char32_t Lexer::peek() const {
  if (at_ >= text_.size()) return kNothing;
  const auto byte = static_cast<unsigned char>(text_[at_]);
  return byte < 0x80 ? byte : utf8::unchecked::peek_next(text_.data() + at_);
}

char32_t Lexer::take() {
  // Here and not once a token, since one string or comment may be the whole file.
  constexpr std::size_t kBytesBetweenLooks = 4096;
  if (at_ - heeded_at_ >= kBytesBetweenLooks && log_ != nullptr) {
    heeded_at_ = at_;
    log_->heed_limits();
  }
  const char32_t c = peek();
  if (c != kNothing) at_ += 1U + (c >= 0x80 ? 1U : 0U) + (c >= 0x800 ? 1U : 0U) + (c >= 0x10000 ? 1U : 0U);
  return c;
}

bool Lexer::take_if(std::string_view expected) {
  if (!text_.substr(at_).starts_with(expected)) return false;
  at_ += expected.size();
  return true;
}

Span Lexer::span_from(std::size_t begin) const {
  return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_ - begin)};
}

void Lexer::flag(Token& token, std::size_t begin, std::string message, std::string hint) {
  if (token.flaw.message.empty()) token.flaw = {span_from(begin), std::move(message), std::move(hint)};
}

Token Lexer::next() {
  Token token;
  skip_blanks(token);
  const std::size_t begin = at_;
  const char32_t first = peek();
  if (first == '\'' || first == '"' || first == '`' || is_curly_quote(first)) {
    read_string(token);
  } else if (is_digit(first) || (first == '.' && at_ + 1 < text_.size() &&
                                 is_digit(static_cast<unsigned char>(text_[at_ + 1])))) {
    token.kind = Token::Kind::number;
    read_number();
  } else if (is_word_part(first)) {
    token.kind = Token::Kind::word;
    while (is_word_part(peek())) take();
  } else if (first != kNothing) {
    token.kind = Token::Kind::symbol;
    if (!take_if("=>") && !take_if("...")) {
      take();
      while ((first == '=' || first == '!') && peek() == '=') take();
    }
  }
  token.span = span_from(begin);
  if (token.kind != Token::Kind::string) token.text = text_.substr(begin, at_ - begin);
  return token;
}

void Lexer::skip_blanks(Token& token) {
  for (;;) {
    const std::size_t begin = at_;
    const char32_t c = peek();
    if (is_space(c) || is_newline(c)) {
      token.starts_line |= is_newline(take());
    } else if (c == '/' && take_if("//")) {
      while (peek() != kNothing && !is_newline(peek())) take();
    } else if (c == '/' && take_if("/*")) {
      while (!take_if("*/")) {
        if (peek() == kNothing) {
          token.flaw = {{span_from(begin).offset, 2}, "the file ends inside this comment", "", false, true};
          return;
        }
        token.starts_line |= is_newline(take());
      }
    } else {
      return;
    }
  }
}

void Lexer::read_number() {
  for (char32_t last = take();; last = take()) {
    const bool signs_exponent = (last == 'e' || last == 'E') && (peek() == '-' || peek() == '+');
    if (!is_word_part(peek()) && peek() != '.' && !signs_exponent) return;
  }
}

void Lexer::read_string(Token& token) {
  token.kind = Token::Kind::string;
  const std::size_t begin = at_;
  char32_t quote = take();
  if (is_curly_quote(quote)) {
    flag(token, begin, "a curly quote cannot open a string", "use a straight ' or \" at both ends");
    quote = quote == U'‘' || quote == U'’' ? U'’' : U'”';
  }
  for (;;) {
    const std::size_t here = at_;
    const char32_t c = take();
    if (c == kNothing || (quote != '`' && (c == '\n' || c == '\r'))) {
      token.flaw = {
          span_from(begin),
          c == kNothing ? "the file ends inside this string" : "this string is not closed on its line",
          c == kNothing ? "" : "close it, or join pieces with +, or use `backticks`", false, true};
      return;
    }
    if (c == quote) {
      if ((quote != '\'' && quote != U'’') || !is_apostrophe(here)) return;
      // Read on as the author meant it.
      flag(token, here, "this apostrophe ends the string",
           "write \\' or ’, or put the text in double quotes");
    } else if (c == '\\') {
      read_escape(token);
    } else if (c == '$' && quote == '`' && peek() == '{') {
      read_interpolation(token);
    } else if (c == '\r') {
      take_if("\n");
      token.text += '\n';
    } else {
      append(token.text, c);
    }
  }
}

// No data has a letter right after a string, as in "it's"; or a word that is not a key, as in "sailors'
// boots".
bool Lexer::is_apostrophe(std::size_t quote) const {
  if (is_letter(peek())) return true;
  if (text_[quote - 1] != 's' || peek() != ' ') return false;
  std::size_t end = at_ + 1;
  while (end < text_.size() && is_letter(static_cast<unsigned char>(text_[end]))) ++end;
  return end > at_ + 1 && end < text_.size() && text_[end] != ':';
}

void Lexer::read_interpolation(Token& token) {
  const std::size_t begin = at_ - 1;
  for (int depth = 0; peek() != kNothing;) {
    const char32_t c = take();
    if (c == '{') ++depth;
    if (c == '}' && --depth == 0) break;
  }
  flag(token, begin, "${...} is code, but a world is pure data",
       "write the text out, or \\${ for the characters");
  token.flaw.is_code = true;
}

void Lexer::read_escape(Token& token) {
  constexpr std::string_view kLetters = "bfnrtv";
  constexpr std::string_view kMeanings = "\b\f\n\r\t\v";
  const std::size_t begin = at_ - 1;
  const char32_t c = take();
  if (c == '\r') take_if("\n");
  if (c == kNothing || is_newline(c)) return;
  if (c == 'x' || c == 'u') {
    const char32_t code = read_code_point(static_cast<char>(c));
    if (code == kNothing) return flag(token, begin, "this escape does not spell a character");
    append(token.text, code);
  } else if (is_digit(c)) {
    if (c != '0' || is_digit(peek())) flag(token, begin, "octal escapes are not allowed", "use \\x or \\u");
    token.text += '\0';
  } else if (const auto letter = kLetters.find(static_cast<char>(c)); c < 0x80 && letter < kLetters.size()) {
    token.text += kMeanings[letter];
  } else {
    append(token.text, c);
  }
}

char32_t Lexer::read_code_point(char kind) {
  if (kind == 'x') return read_hex(2);
  const auto read_unit = [&] {
    if (!take_if("{")) return read_hex(4);
    constexpr std::size_t kLongest = 16;
    const std::size_t digits = text_.substr(at_, kLongest).find('}');
    const char32_t code = digits < kLongest ? read_hex(digits) : kNothing;
    return take_if("}") ? code : kNothing;
  };
  const char32_t code = read_unit();
  if (is_high_surrogate(code) && take_if("\\u")) {
    const char32_t low = read_unit();
    return is_low_surrogate(low) ? 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00) : kNothing;
  }
  return is_high_surrogate(code) || is_low_surrogate(code) ? kNothing : code;
}

char32_t Lexer::read_hex(std::size_t digits) {
  const std::string_view typed = text_.substr(at_, digits);
  std::uint32_t code = 0;
  const auto [end, error] = std::from_chars(typed.begin(), typed.end(), code, 16);
  if (typed.size() != digits || end != typed.end() || error != std::errc()) return kNothing;
  at_ += digits;
  return std::min<char32_t>(code, kNothing);
}

}  // namespace clew::js
