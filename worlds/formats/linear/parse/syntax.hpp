#pragma once

// Celf and Ceptre as they are written. The two share their formulas, and differ in their statements.

#include <string>
#include <vector>

#include "worlds/formats/linear/parse/lexer.hpp"

namespace clew::linear {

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

  [[nodiscard]] bool is(std::string_view word) const {
    return kind == Kind::name && name == word && parts.empty();
  }
};

struct Statement {
  enum class Kind { declaration, definition, term_definition, stage, context, directive };

  Kind kind = Kind::declaration;
  /// What stands before the colon, if anything does; or the name of the stage, the context or the directive.
  Formula head;
  /// A directive's arguments, or else one formula.
  std::vector<Formula> body;
  std::vector<Statement> rules;  ///< Of a stage.
};

/// A statement with an error is left out.
[[nodiscard]] std::vector<Statement> parse(Dialect dialect, Complaints& complaints);

/// The whole file as one formula, such as a goal.
[[nodiscard]] Formula parse_formula(Dialect dialect, Complaints& complaints);

}  // namespace clew::linear
