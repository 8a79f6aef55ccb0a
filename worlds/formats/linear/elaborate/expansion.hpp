#pragma once

// Formulas with their definitions unfolded, and their atoms checked and made terms.

#include "worlds/formats/linear/elaborate/signature.hpp"

namespace clew::linear {

using Form = Formula::Kind;

struct Tree {
  Form kind = Form::one;
  /// Of the kind `name`. It is missing for Ceptre's `qui`. Of a binder, it is the variable.
  std::optional<TermId> atom;
  /// A tensor holds no tensor, and a choice no choice.
  std::vector<Tree> parts;
  Span span;
  std::string definition;  ///< The name that stood here, if one did.
  std::string arrow;       ///< Of an implication, as it is written.

  [[nodiscard]] bool is_implication() const { return kind == Form::lolli || kind == Form::arrow; }
  [[nodiscard]] bool is_atom() const { return kind == Form::name && atom; }
};

class Unfolder {
 public:
  /// All of these must outlive it.
  Unfolder(Dialect dialect, const std::vector<Statement>& statements, Signature& signature,
           DiagnosticLog& log);

  /// `formula` is in the file of `log`. Ceptre's contexts are unfolded only with `is_start`.
  [[nodiscard]] Tree expand(const Formula& formula, Scope& scope, DiagnosticLog& log, bool is_start = false);
  [[nodiscard]] bool defines(const std::string& name) const { return definitions_.contains(name); }
  /// Finds the errors of the definitions that nothing has used.
  void check_the_unused();

 private:
  Tree expand_binder(const Formula& binder, Scope& scope, DiagnosticLog& log, bool is_start);

  Dialect dialect_;
  Signature& signature_;
  DiagnosticLog& log_;
  std::map<std::string, const Statement*> definitions_;
  std::set<std::string> used_;
  std::vector<std::string> unfolding_;
  std::size_t unfolded_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace clew::linear
