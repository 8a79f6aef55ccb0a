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
  /// The clauses that are left out for a nested rule: the predicate of each, and that premise.
  std::vector<std::pair<Symbol, Span>> unread_clauses;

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
  /// What the start must hold too, if some `Exists` makes names.
  [[nodiscard]] std::optional<Atom> name_count() const;

 private:
  void add_clause(const Tree& head, Draft draft, DiagnosticLog& log);
  TermId fresh_name(Draft& draft, Span at);
  void add_open_fact(const Tree& atom, const std::vector<TermId>& unbound, Atom::Mode mode, Draft& draft,
                     DiagnosticLog& log);
  void add_choice(const Tree& tree, Atom::Mode mode, Draft& draft, DiagnosticLog& log);
  bool place_in_stage(Draft& draft, DiagnosticLog& log);

  Program& program_;
  Terms& terms_;
  const Signature& signature_;
  bool is_for_query_;
  /// By their text, and then by what else tells them apart.
  std::map<std::string, std::map<std::string, Symbol>> choices_;
  Symbol name_counter_{};
  std::size_t names_at_start_ = 0;
};

}  // namespace clew::linear
