#pragma once

// Celf and Ceptre as they are written. The two share their formulas, and differ in their statements.

#include "worlds/source/diagnostic_log.hpp"
#include "worlds/source/words.hpp"

namespace clew::linear {

enum class Dialect { celf, ceptre };

struct Token {
  std::string_view text;  ///< Empty at the end of the file.
  Span span;
  bool is_name = false;
};

/// The tokens of the file of `log`, and an empty one after them. A byte that has no place in the
/// language is a token by itself, for the parser to refuse.
[[nodiscard]] std::vector<Token> tokens_of(Dialect dialect, const DiagnosticLog& log);

struct Formula {
  enum class Kind {
    name,    ///< Applied to its parts, which are terms.
    one,     ///< `1` or `()`
    tensor,  ///< `A * B`, or a context's `A, B`
    with,    ///< `A & B`
    lolli,   ///< `A -o B`
    arrow,   ///< `A -> B`, or `B <- A`
    braces,  ///< `{A}`
    bang,    ///< `!A`
    keep,    ///< `$A`
    affine,  ///< `@A`
    pi,      ///< `Pi x : T. A`. The name is `x`, and the parts are `A` and, if it is given, `T`.
    exists,  ///< `Exists x : T. A`, likewise.
    // The rest are terms.
    lambda,       ///< `\x. M`, likewise.
    application,  ///< Of the first part, which is no name, to the others.
    proof,        ///< One with pairs or `let`, which is not read.
  };

  Kind kind = Kind::name;
  std::string name;
  std::vector<Formula> parts;
  Span span;

  [[nodiscard]] bool is_word() const { return kind == Kind::name && parts.empty(); }
  [[nodiscard]] bool is(std::string_view word) const { return is_word() && name == word; }
};

struct Statement {
  enum class Kind { declaration, definition, term_definition, stage, context, directive };

  Kind kind = Kind::declaration;
  /// What stands before the colon, if anything does; or the name of the stage, the context or the directive.
  Formula head;
  /// A directive's arguments, or else one formula.
  std::vector<Formula> body;
  std::vector<Statement> rules;  ///< Of a stage.

  [[nodiscard]] bool starts_run() const { return head.name == "#trace" || head.name == "#exec"; }
};

/// `what` ends in "is" or "are".
inline void refuse_as_outside(DiagnosticLog& log, Span at, const std::string& what, std::string hint = "") {
  log.error(at, "outside-subset", what + " outside what clew checks", std::move(hint));
}

/// A statement with an error is left out.
[[nodiscard]] std::vector<Statement> parse(Dialect dialect, DiagnosticLog& log);

/// The whole file as one formula, such as a goal.
[[nodiscard]] Formula parse_formula(Dialect dialect, DiagnosticLog& log);

}  // namespace clew::linear
