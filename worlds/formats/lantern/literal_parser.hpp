#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string_view>

#include "worlds/formats/lantern/unread.hpp"
#include "worlds/source/diagnostic_log.hpp"
#include "worlds/source/js_lexer.hpp"

namespace clew::lantern {

using js::Lexer;
using js::Token;

inline constexpr std::size_t kMaxNesting = 64;
inline constexpr std::size_t kMaxValues = 4'000'000;

/// Parses JavaScript's literals, of which JSON is a part, and carries on after a mistake where it can.
///
/// It is written by hand because no packaged parser gives positions and recovers without running code.
class LiteralParser {
 public:
  /// Starts at `offset` in the file. Any call may throw OutOfBudget.
  LiteralParser(DiagnosticLog& log, Unread& unread, std::size_t offset = 0);

  /// Parses one value. `owner` is the key that it belongs to, for messages.
  [[nodiscard]] Node value(std::string_view owner);
  /// Parses `key: value`, or gives nothing after an error.
  [[nodiscard]] std::optional<Node> member();
  /// Removes, with an error, each member of `object` whose key came before.
  void refuse_duplicates(Node& object);

  [[nodiscard]] const Token& peek(std::size_t ahead = 0);
  /// Consumes a token, reporting its flaw.
  Token take();
  /// Consumes the tokens `typed`, which spaces separate, if all of them come next.
  bool take_if(std::string_view typed);
  /// Consumes code without remark, up to the end of its value or, with `to_line_end`, of its line.
  void skip_code(bool to_line_end);

 private:
  Node operand(std::string_view owner);
  Node container(std::string_view owner);
  Node refuse_code(std::string_view owner);
  std::optional<std::string> key();
  bool closes(const Token& opener, std::string_view closer);
  void separator(std::string_view closer);
  void note_indentation(const Token& opener, const Token& closer);

  DiagnosticLog& log_;
  Unread& unread_;
  Lexer lexer_;
  std::deque<Token> ahead_;
  Span last_;
  std::size_t depth_ = 0;
  std::size_t values_ = 0;
  /// The first bracket whose partner is indented less than it is: the likely one to lack its own.
  std::optional<Span> suspect_;
};

}  // namespace clew::lantern
