#pragma once

// The names that a file declares, and the reading of atoms and terms against them.

#include "worlds/linear/program.hpp"

namespace clew::linear {

/// The variables of one rule.
struct Scope {
  std::vector<std::string> names;
  /// Put before each name while a definition is unfolded, so that its variables are its own.
  std::string prefix;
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
  TermId term(const Formula& formula, const std::string& sort, Scope& scope, Complaints& complaints);
  TermId numeral(const Formula& formula, Complaints& complaints);
  TermId applied(Names& names, const Formula& formula, const std::string& sort, Scope& scope,
                 Complaints& complaints);

  Program& program_;
  Terms& terms_;
  bool is_open_ = true;  ///< There are no declarations, so any name will do.
  std::set<std::string> sorts_;
  Names predicates_;
  Names constants_;
  Names stages_;
  std::set<Symbol> tables_;
  Symbol stage_;
};

}  // namespace clew::linear
