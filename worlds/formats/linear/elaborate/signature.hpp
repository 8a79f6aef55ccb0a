#pragma once

// The names that a file declares, and the reading of atoms and terms against them.

#include <deque>

#include "worlds/formats/linear/program.hpp"

namespace clew::linear {

struct Substitution;

/// A term as it is written, with the values of the lambdas' variables around it.
struct Suspension {
  const Formula* formula = nullptr;
  const Substitution* values = nullptr;
  bool is_in_definition = false;
};

struct Substitution {
  std::string_view name;
  Suspension value;
  const Substitution* outer = nullptr;
};

/// A term in weak head normal form: its head is a name that stands for nothing else, or it is not
/// first-order.
struct Spine {
  Suspension head;
  std::vector<Suspension> arguments;
  Span source;  ///< Where the term is used, outside all definitions.
};

/// Celf's definitions of terms, such as `add2 : nat -> nat = \!x. s (s x)`, unfolded by beta reduction.
class Reducer {
 public:
  /// Takes the definitions of terms out of `statements`.
  Reducer(std::vector<Statement>& statements, DiagnosticLog& log);

  [[nodiscard]] bool defines(const std::string& name) const { return definitions_.contains(name); }
  /// Whether `term` is just the name of a definition, and so means the same everywhere.
  [[nodiscard]] bool is_closed(const Suspension& term, const Substitution* binders) const;

  /// The names of `binders` are variables, which hide definitions. Gives up if that takes too many steps.
  [[nodiscard]] Spine reduced(Suspension term, const Substitution* binders, Span source, DiagnosticLog& log);
  /// Ends the life of all that reduced() has given.
  void reset() {
    substitutions_.clear();
    steps_ = 0;
  }

 private:
  std::map<std::string, Formula> definitions_;
  std::deque<Substitution> substitutions_;
  std::size_t steps_ = 0;
};

/// The innermost that has this name, or null.
[[nodiscard]] const Substitution* find_substitution(const Substitution* list, std::string_view name);

/// The variables of one rule.
struct Scope {
  std::vector<std::string> names;
  /// Put before each name while a definition is unfolded, so that its variables are its own.
  std::string prefix;
  /// The innermost `Pi` or `Exists` around the place that is being read.
  const Substitution* binders = nullptr;
  /// The variable of each binder, once it is used.
  std::map<const Substitution*, TermId> bound;

  TermId add_variable(std::string name, Terms& terms) {
    names.push_back(std::move(name));
    return terms.variable(names.size() - 1);
  }
};

class Signature {
 public:
  /// Takes the declarations of sorts, predicates and constants out of `statements`.
  Signature(std::vector<Statement>& statements, Program& program, DiagnosticLog& log);

  /// After an error, the result is some term.
  [[nodiscard]] TermId atom(const Formula& formula, Scope& scope, DiagnosticLog& log);
  [[nodiscard]] TermId stage_fact(const Formula& name, DiagnosticLog& log);
  [[nodiscard]] bool is_stage_fact(TermId atom) const { return terms_.symbol(atom) == stage_; }
  /// The predicate with this name, applied to fresh variables; nothing if there is none, or it is a table's.
  [[nodiscard]] std::optional<TermId> any_fact(const std::string& name, Scope& scope);
  [[nodiscard]] bool is_table(TermId atom) const { return tables_.contains(terms_.symbol(atom)); }
  /// In Celf a sort is a premise too, which each of its terms proves. Adds the clauses for that, if needed.
  void prove_sorts();
  [[nodiscard]] bool has_declarations() const { return !program_.argument_sorts.empty(); }
  /// From now on, even a file without declarations has no new names.
  void close() { is_open_ = false; }

 private:
  struct Entry {
    Symbol symbol{};
    std::vector<std::string> sorts;  ///< Of its arguments; each is empty if it is not known.
    std::string sort;
  };
  using Names = std::map<std::string, Entry, std::less<>>;

  void declare_celf(std::vector<Statement>& statements, DiagnosticLog& log);
  void declare_ceptre(std::vector<Statement>& statements, DiagnosticLog& log);
  void declare(Names& names, const Formula& name, const std::vector<const Formula*>& sorts,
               const std::string& sort, DiagnosticLog& log);
  void find_numerals(const std::vector<Statement>& statements, DiagnosticLog& log);
  [[nodiscard]] std::string sort_named(const Formula& formula) const;
  TermId term(Suspension written, const std::string& sort, Span source, Scope& scope, DiagnosticLog& log);
  TermId variable(const Spine& spine, Scope& scope, DiagnosticLog& log);
  TermId numeral(const Spine& spine, DiagnosticLog& log);
  TermId applied(Names& names, const Spine& spine, const std::string& sort, Scope& scope, DiagnosticLog& log);

  Program& program_;
  Terms& terms_;
  Reducer reducer_;
  std::map<std::pair<std::string, std::string>, TermId> defined_;  ///< By name and sort.
  std::vector<TermId> numbers_;
  std::uint32_t depth_ = 0;
  std::map<std::string, std::string> synonyms_;  ///< `num : type = nat.`
  bool has_sort_as_atom_ = false;
  bool is_open_ = true;  ///< There are no declarations, so any name will do.
  std::set<std::string> sorts_;
  Names predicates_;
  Names constants_;
  Names stages_;
  std::set<Symbol> tables_;
  Symbol stage_;
};

}  // namespace clew::linear
