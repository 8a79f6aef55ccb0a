#pragma once

// The names that a file declares, and the reading of atoms and terms against them.

#include "worlds/formats/linear/program.hpp"
#include "worlds/formats/linear/elaborate/reduction.hpp"

namespace clew::linear {

/// The variables of one rule.
struct Scope {
  std::vector<std::string> names;
  /// Put before each name while a definition is unfolded, so that its variables are its own.
  std::string prefix;
  /// The innermost `Pi` or `Exists` around the place that is being read.
  const Substitution* binders = nullptr;
  /// The variable of each binder, once it is used.
  std::map<const Substitution*, TermId> bound;
};

class Signature {
 public:
  /// Takes the declarations of sorts, predicates and constants out of `statements`.
  Signature(std::vector<Statement>& statements, Program& program, Complaints& complaints);

  /// After an error, the result is some term.
  [[nodiscard]] TermId atom(const Formula& formula, Scope& scope, Complaints& complaints);
  [[nodiscard]] TermId stage_fact(const Formula& name, Complaints& complaints);
  [[nodiscard]] bool is_stage_fact(TermId atom) const { return terms_[atom].symbol() == stage_; }
  /// The predicate with this name, applied to fresh variables; nothing if there is none, or it is a table's.
  [[nodiscard]] std::optional<TermId> any_fact(const std::string& name, Scope& scope);
  [[nodiscard]] bool is_table(TermId atom) const { return tables_.contains(terms_[atom].symbol()); }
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

  void declare_celf(std::vector<Statement>& statements, Complaints& complaints);
  void declare_ceptre(std::vector<Statement>& statements, Complaints& complaints);
  void declare(Names& names, const Formula& name, const std::vector<const Formula*>& sorts,
               const std::string& sort, Complaints& complaints);
  void find_numerals(const std::vector<Statement>& statements, Complaints& complaints);
  [[nodiscard]] std::string sort_named(const Formula& formula) const;
  TermId term(Suspension written, const std::string& sort, Span source, Scope& scope, Complaints& complaints);
  TermId variable(const Spine& spine, Scope& scope, Complaints& complaints);
  TermId numeral(const Spine& spine, Complaints& complaints);
  TermId applied(Names& names, const Spine& spine, const std::string& sort, Scope& scope,
                 Complaints& complaints);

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
