#include "checker/forge/javascript.hpp"

#include <algorithm>
#include <array>

namespace clew::forge {
namespace {

bool is_of_a_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

class ScriptScanner {
 public:
  explicit ScriptScanner(std::string_view text) : text_(text) {}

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

  [[nodiscard]] std::size_t past(std::string_view closing, std::string_view within) const {
    const std::size_t found = within.find(closing, at_ + 2);
    return found == std::string_view::npos ? within.size() : found + closing.size();
  }

  void skip_blanks() {
    for (std::size_t end = at_; at_ < text_.size(); at_ = end) {
      const std::string_view rest = text_.substr(at_);
      if (static_cast<unsigned char>(rest.front()) <= ' ') {
        end = at_ + 1;
      } else if (rest.starts_with("//")) {
        end = end_of_line();
      } else if (rest.starts_with("/*")) {
        end = past("*/", text_);
      } else if (rest.starts_with("<!--")) {
        script_.markup_comments.push_back(at_);
        end = past("-->", text_.substr(0, end_of_line()));
      } else {
        return;
      }
      starts_line_ |= rest.substr(0, end - at_).find('\n') != std::string_view::npos;
    }
  }

  void add(Kind kind, std::size_t end) {
    end = std::min(end, text_.size());
    script_.tokens.push_back({kind, text_.substr(at_, end - at_), at_, starts_line_});
    at_ = end;
    starts_line_ = false;
  }

  void read_token() {
    const char c = text_[at_];
    const bool resumes_template =
        c == '}' && !open_.empty() && script_.tokens[open_.back()].kind == Kind::literal;
    if (c == '`' || resumes_template) return read_template(resumes_template);
    if (is_of_a_word(c)) return read_word();
    const bool is_quote = c == '"' || c == '\'';
    if (is_quote || (c == '/' && awaits_operand_)) {
      add(Kind::literal, is_quote ? end_of_string() : end_of_pattern());
      awaits_operand_ = false;
      return;
    }
    read_symbol(c);
  }

  void read_word() {
    constexpr std::array kBeforeOperands{"return", "typeof", "case", "do",    "else",  "in",    "of",
                                         "void",   "delete", "new",  "throw", "yield", "await", "instanceof"};
    const bool is_property = !script_.tokens.empty() && script_.tokens.back().is(".");
    std::size_t end = at_;
    while (end < text_.size() && is_of_a_word(text_[end])) ++end;
    add(Kind::word, end);
    awaits_operand_ = !is_property && std::ranges::count(kBeforeOperands, script_.tokens.back().text) > 0;
  }

  void read_symbol(char c) {
    const bool is_step = (c == '+' || c == '-') && at_ > 0 && text_[at_ - 1] == c;
    awaits_operand_ = !is_step && c != ']' && c != ')';
    if (c == '(' || c == '[' || c == '{') open_.push_back(script_.tokens.size());
    if ((c == ')' || c == ']' || c == '}') && !open_.empty()) {
      const std::size_t opening = close();
      const std::string_view before = opening > 0 ? script_.tokens[opening - 1].text : "";
      if (c == ')') awaits_operand_ = before == "if" || before == "while" || before == "for";
    }
    add(Kind::symbol, at_ + 1);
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
    add(Kind::literal, end + (awaits_operand_ ? 2 : 1));
  }

  [[nodiscard]] std::size_t end_of_string() const {
    std::size_t end = at_ + 1;
    while (end < text_.size() && text_[end] != text_[at_]) {
      if (text_[end] == '\n') return end;
      end += text_[end] == '\\' ? 2U : 1U;
    }
    return end + 1;
  }

  [[nodiscard]] std::size_t end_of_pattern() const {
    bool is_in_class = false;
    std::size_t end = at_ + 1;
    for (; end < text_.size() && text_[end] != '\n'; end += text_[end] == '\\' ? 2U : 1U) {
      if (text_[end] == '/' && !is_in_class) return end + 1;
      is_in_class = text_[end] == '[' || (is_in_class && text_[end] != ']');
    }
    return end;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  bool starts_line_ = true;
  /// Whether a slash here would open a regular expression, and not divide.
  bool awaits_operand_ = true;
  std::vector<std::size_t> open_;
  ScannedScript script_;
};

}  // namespace

ScannedScript scan_script(std::string_view text) { return ScriptScanner(text).run(); }

}  // namespace clew::forge
