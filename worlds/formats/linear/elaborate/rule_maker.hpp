#pragma once

// Turns expanded formulas into plain rules. A choice becomes a fact, and each of its branches a rule that
// uses that fact up. What ends in an atom without braces becomes a clause.

#include "worlds/formats/linear/elaborate/expansion.hpp"

namespace clew::linear {

/// A rule in the making. Its atoms have the variables of `scope`.
struct Draft {
  Rule rule;
  Scope scope;
  int quis = 0;
  /// Where the premises of each arrow begin.
  std::vector<std::size_t> groups;
  /// Of a branch: how its choice is held.
  std::optional<Atom::Mode> choice;
  /// The variables that no premise and no binder accounts for, and that a choice has taken as its own.
  std::vector<TermId> lent;
  /// Among the conclusions, the count of the names that `Exists` has made.
  std::optional<std::size_t> name_count;
  /// A premise that is itself a rule or a choice.
  std::optional<Span> nested_rule;
  bool is_start = false;
  bool is_backward = false;  ///< Its outermost arrow is `<-` or `->`.
};

void refuse_nested_rule(Span premise, DiagnosticLog& log);
void warn_never_fires(const Rule& rule, std::string hint, DiagnosticLog& log);

class RuleMaker {
 public:
  /// Both must outlive this.
  /// `is_for_query` makes a branch that is an atom what it is in Celf: no move, but a way to meet a premise.
  RuleMaker(Program& program, const Signature& signature, bool is_for_query)
      : program_(program), terms_(program.terms), signature_(signature), is_for_query_(is_for_query) {}

  /// The stages whose rules the player chooses among.
  std::set<TermId> interactive;

  /// Adds the rules and clauses that `tree` stands for, and those of the choices that they make.
  void add_rules(const Tree& tree, Draft draft, DiagnosticLog& log, bool needs_name = false);
  void add_premises(const Tree& tree, Atom::Mode mode, Draft& draft, DiagnosticLog& log);
  /// Braces within a conclusion are a rule without premises, which takes a move of its own.
  void add_conclusions(const Tree& tree, Atom::Mode mode, Draft& draft, DiagnosticLog& log,
                       bool is_outermost = true);
  /// With only the variables of its premises, numbered in their order.
  [[nodiscard]] Rule finished(Draft draft);
  /// Puts a new constant in place of the variable of `binder`.
  void name_at_start(Tree& binder, const Scope& scope);
  /// The clauses that are left out for a nested rule: the predicate of each, and that premise.
  [[nodiscard]] const std::vector<std::pair<Symbol, Span>>& unread_clauses() const { return unread_clauses_; }
  /// What the start must hold too, if some `Exists` makes names.
  [[nodiscard]] std::optional<Atom> name_count() const;

 private:
  /// A choice with its terms taken out.
  struct Pattern {
    std::vector<TermId> arguments;
    std::vector<TermId> parameters;
    std::vector<TermId> locals;
    std::vector<TermId> binders;
    std::string text;
    std::string affine;  ///< The places in `text` that had an `@`.
  };

  void add_clause(const Tree& head, Draft draft, DiagnosticLog& log);
  void refuse_sensors(const Tree& premise, const Draft& draft, DiagnosticLog& log) const;
  TermId fresh_name(Draft& draft, Span at);
  void add_open_fact(const Tree& atom, const std::vector<TermId>& unbound, Atom::Mode mode, Draft& draft,
                     DiagnosticLog& log);
  void replace(Tree& tree, TermId variable, TermId value);
  void check_locals(const Tree& tree, const Pattern& pattern, Atom::Mode mode, Draft& draft,
                    DiagnosticLog& log) const;
  void add_choice(const Tree& tree, Atom::Mode mode, Draft& draft, DiagnosticLog& log);
  void generalise(Tree& tree, const std::vector<TermId>& bound, Scope& scope, Pattern& pattern);
  TermId generalise(TermId term, const std::vector<TermId>& bound, Scope& scope, Pattern& pattern);
  bool place_in_stage(Draft& draft, DiagnosticLog& log);
  void note_variables(TermId term, std::vector<TermId>& variables) const;
  [[nodiscard]] std::vector<TermId> bound_by(const Rule& rule) const;
  /// The variables of `term` to which no premise of `rule` gives a value.
  [[nodiscard]] std::vector<TermId> unbound_in(TermId term, const Rule& rule) const;
  [[nodiscard]] std::string gist_of(const Tree& tree) const;
  TermId renumbered(TermId term, const std::vector<TermId>& variables);

  Program& program_;
  Terms& terms_;
  const Signature& signature_;
  bool is_for_query_;
  /// By their text, and then by what else tells them apart.
  std::map<std::string, std::map<std::string, Symbol>> choices_;
  Symbol name_counter_{};
  std::size_t names_at_start_ = 0;
  std::vector<std::pair<Symbol, Span>> unread_clauses_;
};

}  // namespace clew::linear
