#pragma once

// Turns expanded formulas into plain rules. A choice becomes a fact, and each of its branches a rule that
// uses that fact up.

#include "worlds/linear/expansion.hpp"

namespace clew::linear {

/// A rule in the making. Its atoms have the variables of `scope`.
struct Draft {
  Rule rule;
  Scope scope;
  bool has_qui = false;
};

class RuleMaker {
 public:
  /// Both must outlive this.
  RuleMaker(Program& program, const Signature& signature)
      : program_(program), terms_(program.terms), signature_(signature) {}

  /// The stages whose rules the player chooses among.
  std::set<TermId> interactive;

  /// Adds the rules that `tree` stands for, and those of the choices that they make.
  void add_rules(const Tree& tree, Draft draft, Complaints& complaints, bool needs_name = false);
  void add_premises(const Tree& tree, Atom::Mode mode, Draft& draft, Complaints& complaints);
  /// Braces within a conclusion are a rule without premises, which takes a move of its own.
  void add_conclusions(const Tree& tree, Atom::Mode mode, Draft& draft, Complaints& complaints,
                       bool is_outermost = true);
  /// With only the variables of its premises, numbered in their order.
  [[nodiscard]] Rule finished(Draft draft);

 private:
  /// A choice with its terms taken out.
  struct Pattern {
    std::vector<TermId> arguments;
    std::vector<TermId> parameters;
    std::vector<TermId> locals;
    std::string text;
  };

  void add_choice(const Tree& tree, Atom::Mode mode, Draft& draft, Complaints& complaints);
  void generalise(Tree& tree, const std::vector<TermId>& bound, Scope& scope, Pattern& pattern);
  TermId generalise(TermId term, const std::vector<TermId>& bound, Scope& scope, Pattern& pattern);
  bool place_in_stage(Draft& draft, Complaints& complaints);
  void note_variables(TermId term, std::vector<TermId>& variables) const;
  [[nodiscard]] std::vector<TermId> bound_by(const Rule& rule) const;
  [[nodiscard]] std::string gist_of(const Tree& tree) const;
  TermId renumbered(TermId term, const std::vector<TermId>& variables);

  Program& program_;
  Terms& terms_;
  const Signature& signature_;
  std::map<std::string, Symbol> choices_;
};

}  // namespace clew::linear
