#include "apps/forge/javascript.hpp"

#include <array>
#include <unordered_set>

#include "apps/forge/html.hpp"

namespace clew::forge {
namespace {

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

bool is_of_a_word(char c) { return is_alnum_or(c, "_$\\") || static_cast<unsigned char>(c) >= 0x80; }

/// The bytes of the space that `text` begins with, or 0.
std::size_t length_of_space(std::string_view text) {
  if (static_cast<unsigned char>(text.front()) < 0xC2)
    return static_cast<unsigned char>(text.front()) <= ' ' ? 1 : 0;
  for (const std::string_view space :
       {"\u00a0", "\u1680", "\u2028", "\u2029", "\u202f", "\u205f", "\u3000", "\ufeff"}) {
    if (text.starts_with(space)) return space.size();
  }
  return text.substr(0, 3) >= "\u2000" && text.substr(0, 3) <= "\u200a" ? 3 : 0;
}

std::size_t length_of_symbol(std::string_view text) {
  // The longer of two that begin alike comes first.
  static constexpr auto kOperators = std::to_array<std::string_view>(
      {">>>=", "...", "===", "!==", "**=", "<<=", ">>=", ">>>", "&&=", "||=", "?\?=",
       "=>",   "==",  "!=",  "<=",  ">=",  "&&",  "||",  "??",  "?.",  "++",  "--",
       "+=",   "-=",  "*=",  "/=",  "%=",  "&=",  "|=",  "^=",  "<<",  ">>",  "**"});
  if (text.starts_with("?.") && text.size() > 2 && is_decimal_digit(text[2])) return 1;
  for (const std::string_view symbol : kOperators) {
    if (symbol[0] == text[0] && text.starts_with(symbol)) return symbol.size();
  }
  return 1;
}

class ScriptScanner {
 public:
  ScriptScanner(std::string_view text, Budget& budget) : text_(text), budget_(budget) {}

  ScannedScript run() && {
    if (text_.starts_with("#!")) at_ = end_of_line();
    for (skip_blanks(); at_ < text_.size(); skip_blanks()) read_token();
    for (const std::size_t opening : open_) script_.tokens[opening].partner = script_.tokens.size();
    add(Kind::end, text_.size());
    return std::move(script_);
  }

 private:
  using Kind = ScriptToken::Kind;

  [[nodiscard]] std::size_t end_of_line() const { return std::min(text_.find('\n', at_), text_.size()); }

  void skip_blanks() {
    for (std::size_t end = at_; at_ < text_.size(); at_ = end) {
      const std::string_view rest = text_.substr(at_);
      if (const std::size_t space = length_of_space(rest)) {
        end = at_ + space;
      } else if (rest.starts_with("//") || (starts_line_ && rest.starts_with("-->"))) {
        end = end_of_line();
      } else if (rest.starts_with("/*")) {
        end = text_.find("*/", at_ + 2);
        if (end == std::string_view::npos) return add(Kind::unclosed, text_.size());
        end += 2;
      } else if (rest.starts_with("<!--")) {
        end = skip_markup_comment();
      } else {
        return;
      }
      starts_line_ |= text_.substr(at_, end - at_).find('\n') != std::string_view::npos;
    }
  }

  /// JavaScript ends such a comment with its line, but code may follow a directive.
  std::size_t skip_markup_comment() {
    const auto directive = directive_at(text_, at_);
    const bool is_closed = directive && directive->is_closed;
    if (is_closed && directive->name == kJsonDirective) {
      add(Kind::value, directive->end);
      awaits_operand_ = false;
      return at_;
    }
    script_.markup_comments.push_back(at_);
    return is_closed ? directive->end : end_of_line();
  }

  void add(Kind kind, std::size_t end) {
    constexpr std::size_t kTokensBetweenLooks = 1 << 14;
    std::vector<ScriptToken>& tokens = script_.tokens;
    if (tokens.size() % kTokensBetweenLooks == 0)
      budget_.require(tokens.size() == tokens.capacity() ? tokens.size() * sizeof(ScriptToken) : 0);
    end = std::min(end, text_.size());
    tokens.push_back({kind, text_.substr(at_, end - at_), at_, starts_line_});
    at_ = end;
    starts_line_ = false;
  }

  [[nodiscard]] char peek(std::size_t at) const { return at < text_.size() ? text_[at] : '\n'; }

  void read_token() {
    const char c = text_[at_];
    const bool resumes_template =
        c == '}' && !open_.empty() && script_.tokens[open_.back()].kind == Kind::literal;
    if (c == '`' || resumes_template) return read_template(resumes_template);
    if (is_decimal_digit(c) || (c == '.' && is_decimal_digit(peek(at_ + 1)))) {
      read_number();
    } else if (c == '"' || c == '\'') {
      read_string();
    } else if (c == '/' && awaits_operand_) {
      read_pattern();
    } else {
      return is_of_a_word(c) || c == '#' ? read_word() : read_symbol(c);
    }
    awaits_operand_ = false;
  }

  [[nodiscard]] std::size_t end_of_word(std::size_t end) const {
    while (is_of_a_word(peek(end)) && length_of_space(text_.substr(end)) == 0) ++end;
    return end;
  }

  void read_word() {
    const bool is_property = !script_.tokens.empty() && script_.tokens.back().is_one_of({".", "?."});
    add(Kind::word, end_of_word(at_ + 1));
    const ScriptToken& word = script_.tokens.back();
    awaits_operand_ =
        !is_property &&
        (word.is("of") ? !awaits_operand_
                       : word.is_one_of({"return", "typeof", "case", "do", "else", "in", "void", "delete",
                                         "new", "throw", "yield", "await", "instanceof", "default"}));
  }

  void read_number() {
    const auto past_digits = [&](std::size_t end) {
      while (is_decimal_digit(peek(end)) || peek(end) == '_') ++end;
      return end;
    };
    std::size_t end = past_digits(at_);
    if (peek(end) == '.') end = past_digits(end + 1);
    if ((peek(end) == 'e' || peek(end) == 'E') && (peek(end + 1) == '+' || peek(end + 1) == '-')) end += 2;
    add(Kind::value, end_of_word(end));
  }

  void read_symbol(char c) {
    const std::size_t length = length_of_symbol(text_.substr(at_));
    const bool is_step = (c == '+' || c == '-') && peek(at_ + 1) == c;
    if (!is_step) awaits_operand_ = c != ']' && c != ')';
    if (c == '(' || c == '[' || c == '{') open_.push_back(script_.tokens.size());
    if ((c == ')' || c == ']' || c == '}') && !open_.empty()) {
      const std::size_t opening = close();
      if (c == ')' && opening > 0) {
        awaits_operand_ = script_.tokens[opening - 1].is_one_of({"if", "while", "for"}) &&
                          (opening == 1 || !script_.tokens[opening - 2].is("."));
      }
    }
    add(Kind::symbol, at_ + length);
  }

  std::size_t close() {
    const std::size_t opening = open_.back();
    open_.pop_back();
    script_.tokens[opening].partner = script_.tokens.size();
    return opening;
  }

  /// Up to the closing quote, or through a "${", which then counts as a bracket.
  void read_template(bool resumes) {
    if (resumes) close();
    std::size_t end = at_ + 1;
    while (end < text_.size() && text_[end] != '`' && text_.substr(end, 2) != "${")
      end += text_[end] == '\\' ? 2U : 1U;
    awaits_operand_ = end < text_.size() && text_[end] == '$';
    if (awaits_operand_) open_.push_back(script_.tokens.size());
    add(end < text_.size() ? Kind::literal : Kind::unclosed, end + (awaits_operand_ ? 2 : 1));
  }

  void read_string() {
    std::size_t end = at_ + 1;
    while (peek(end) != '\n' && text_[end] != text_[at_]) end += text_[end] == '\\' ? 2U : 1U;
    peek(end) == '\n' ? add(Kind::unclosed, end) : add(Kind::literal, end + 1);
  }

  void read_pattern() {
    bool is_in_class = false;
    std::size_t end = at_ + 1;
    for (; peek(end) != '\n'; end += text_[end] == '\\' ? 2U : 1U) {
      if (text_[end] == '/' && !is_in_class) return add(Kind::literal, end_of_word(end + 1));
      is_in_class = text_[end] == '[' || (is_in_class && text_[end] != ']');
    }
    add(Kind::unclosed, end);
  }

  std::string_view text_;
  Budget& budget_;
  std::size_t at_ = 0;
  bool starts_line_ = true;
  /// Whether a slash here would open a regular expression, and not divide.
  bool awaits_operand_ = true;
  std::vector<std::size_t> open_;
  ScannedScript script_;
};

}  // namespace

const ScriptToken* ScannedScript::token_at(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(tokens, offset, {}, &ScriptToken::offset);
  return next != tokens.begin() && offset < std::prev(next)->end() ? &*std::prev(next) : nullptr;
}

bool ScannedScript::ends_statement(std::size_t at) const {
  using Kind = ScriptToken::Kind;
  const ScriptToken& token = (*this)[at];
  if (token.kind == Kind::end || token.is_one_of({";", "}"})) return true;
  const ScriptToken& before = (*this)[at - 1];
  return token.starts_line && token.kind == Kind::word && !token.is_one_of({"in", "instanceof"}) &&
         (before.kind != Kind::symbol || before.is_one_of({")", "]", "}", "++", "--"}));
}

bool ScannedScript::ends_expression(std::size_t at) const {
  return (*this)[at].is(",") || (*this)[at].closes() || ends_statement(at);
}

std::size_t ScannedScript::end_of_expression(std::size_t at) const {
  while (!ends_expression(at)) at = after(at);
  return at;
}

std::vector<std::size_t> ScannedScript::names_bound_by(std::size_t pattern) const {
  std::vector<std::size_t> names;
  for (std::vector<std::size_t> pending{pattern}; !pending.empty();) {
    const std::size_t at = pending.back();
    pending.pop_back();
    const ScriptToken& token = (*this)[at];
    if (token.kind == ScriptToken::Kind::word && !is_reserved_word(token.text)) names.push_back(at);
    for (std::size_t item = at + 1; item < token.partner; ++item) {
      const bool has_key = token.is("{") && (*this)[after(item)].is(":");
      pending.push_back(has_key ? after(item) + 1 : item + (tokens[item].is("...") ? 1U : 0U));
      while (item < token.partner && !tokens[item].is(",")) item = after(item);
    }
  }
  return names;
}

std::vector<std::size_t> ScannedScript::names_declared_by(std::size_t keyword) const {
  std::size_t at = keyword + ((*this)[keyword + 1].is("*") ? 2U : 1U);
  if (!(*this)[keyword].is_one_of({"const", "let", "var"}))
    return (*this)[at].kind == ScriptToken::Kind::word ? names_bound_by(at) : std::vector<std::size_t>{};
  std::vector<std::size_t> names;
  for (; (*this)[at].kind == ScriptToken::Kind::word || (*this)[at].is_one_of({"{", "["}); ++at) {
    for (const std::size_t name : names_bound_by(at)) names.push_back(name);
    at = end_of_expression(after(at));
    if (!(*this)[at].is(",")) break;
  }
  return names;
}

ScannedScript scan_script(std::string_view text, Budget& budget) { return ScriptScanner(text, budget).run(); }

bool is_reserved_word(std::string_view word) {
  static const std::unordered_set<std::string_view> kReserved{
      "break", "case",   "catch", "class",      "const",   "continue", "debugger", "default", "delete",
      "do",    "else",   "enum",  "export",     "extends", "false",    "finally",  "for",     "function",
      "if",    "import", "in",    "instanceof", "new",     "null",     "return",   "super",   "switch",
      "this",  "throw",  "true",  "try",        "typeof",  "var",      "void",     "while",   "with"};
  return kReserved.contains(word);
}

}  // namespace clew::forge
