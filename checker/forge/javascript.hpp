#pragma once

// Cuts any JavaScript into tokens, so that code can be told from strings and comments. Lantern's lexer is for
// data, and knows no regular expressions or nested templates.

#include <cstddef>
#include <string_view>
#include <vector>

namespace clew::forge {

struct ScriptToken {
  /// A `literal` is a string, a regular expression or a piece of a template. A symbol is one character.
  enum class Kind { end, word, literal, symbol };

  Kind kind = Kind::end;
  std::string_view text;
  std::size_t offset = 0;
  bool starts_line = false;
  /// For an opening bracket, the position among the tokens of the one that closes it, or of the end.
  std::size_t partner = 0;

  [[nodiscard]] bool is(std::string_view typed) const { return text == typed; }
  [[nodiscard]] std::size_t end() const { return offset + text.size(); }
};

struct ScannedScript {
  std::vector<ScriptToken> tokens;  ///< The last is the end.
  /// Where `<!--` stands in code, as the opening of a comment.
  std::vector<std::size_t> markup_comments;

  /// Past the last token, it gives the end again.
  [[nodiscard]] const ScriptToken& operator[](std::size_t at) const {
    return at < tokens.size() ? tokens[at] : tokens.back();
  }
  /// The position after the token at `at`, or after all that it brackets.
  [[nodiscard]] std::size_t after(std::size_t at) const {
    return ((*this)[at].partner > at ? tokens[at].partner : at) + 1;
  }
};

/// Never fails: what is not closed ends with its line, or with the text. Lines must end in LF.
[[nodiscard]] ScannedScript scan_script(std::string_view text);

}  // namespace clew::forge
