#pragma once

// Cuts any JavaScript into tokens, so that code can be told from strings and comments. js_lexer.hpp is for
// data, and knows no regular expressions or nested templates.

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "support/budget.hpp"

namespace clew::forge {

struct ScriptToken {
  /// A `literal` is a string, a regular expression or a piece of a template. A `value` is a number, or a
  /// `forge:json` directive. What is `unclosed` is a literal or a comment.
  enum class Kind { end, word, literal, value, symbol, unclosed };

  Kind kind = Kind::end;
  std::string_view text;
  std::size_t offset = 0;
  bool starts_line = false;
  /// For an opening bracket, the position among the tokens of the one that closes it, or of the end.
  std::size_t partner = 0;

  [[nodiscard]] bool is(std::string_view typed) const { return text == typed; }
  [[nodiscard]] bool is_one_of(std::initializer_list<std::string_view> all) const {
    return std::ranges::find(all, text) != all.end();
  }
  /// A piece of a template may close one bracket and open the next.
  [[nodiscard]] bool closes() const { return is_one_of({")", "]"}) || text.starts_with('}'); }
  [[nodiscard]] bool is_string() const {
    return kind == Kind::literal && (text[0] == '"' || text[0] == '\'');
  }
  /// A string's text between its quotes, with its escapes as written; any other token's whole text.
  [[nodiscard]] std::string_view unquoted() const {
    return is_string() ? text.substr(1, text.size() - 2) : text;
  }
  [[nodiscard]] std::size_t end() const { return offset + text.size(); }
};

struct ScannedScript {
  std::vector<ScriptToken> tokens;  ///< The last is the end.
  /// Where `<!--` stands in code, as the opening of a comment.
  std::vector<std::size_t> markup_comments;

  /// Past the last token, or before the first, it gives the end.
  [[nodiscard]] const ScriptToken& operator[](std::size_t at) const {
    return at < tokens.size() ? tokens[at] : tokens.back();
  }
  /// The position after the token at `at`, or after all that it brackets.
  [[nodiscard]] std::size_t after(std::size_t at) const {
    while ((*this)[at].partner > at) at = tokens[at].partner;
    return at + 1;
  }
  /// Whether what comes before the token at `at` is over, by a semicolon, a brace or a line break.
  [[nodiscard]] bool ends_statement(std::size_t at) const;
  /// The same, or by a comma or any closing bracket.
  [[nodiscard]] bool ends_expression(std::size_t at) const;
  [[nodiscard]] std::size_t end_of_expression(std::size_t at) const;
  /// The positions of the names that a name, a destructuring pattern or a list of parameters binds.
  [[nodiscard]] std::vector<std::size_t> names_bound_by(std::size_t pattern) const;
  /// The same for a `const`, `let`, `var`, `function` or `class`.
  [[nodiscard]] std::vector<std::size_t> names_declared_by(std::size_t keyword) const;
  /// The token that holds the byte at `offset`; null in a comment or between tokens.
  [[nodiscard]] const ScriptToken* token_at(std::size_t offset) const;
};

/// What is not closed ends with its line, or with the text. Lines must end in LF. Throws OutOfBudget.
[[nodiscard]] ScannedScript scan_script(std::string_view text, Budget& budget);

/// Whether `word` cannot name a variable.
[[nodiscard]] bool is_reserved_word(std::string_view word);

}  // namespace clew::forge
