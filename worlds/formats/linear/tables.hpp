#pragma once

// The backward rules of a program, indexed, and which predicates rest on which.

#include <functional>
#include <unordered_set>

#include "worlds/formats/linear/program.hpp"

namespace clew::linear {

/// Finds the atoms that may unify with one, without going through all those of its predicate.
class AtomIndex {
 public:
  /// Each `entry` must be larger than the last one of its predicate.
  void add(const Terms& terms, TermId atom, std::uint32_t entry);
  /// In order. Those of all the atoms that unify with `atom` are among them.
  [[nodiscard]] std::vector<std::uint32_t> candidates(const Terms& terms, TermId atom) const;

 private:
  using Entries = std::vector<std::uint32_t>;
  /// By one argument.
  struct Column {
    std::unordered_map<TermId, Entries> ground;
    Entries open;
  };
  struct Predicate {
    Entries all;
    std::vector<Column> columns;
  };

  std::unordered_map<Symbol, Predicate> predicates_;
};

class Tables {
 public:
  using Predicates = std::unordered_set<Symbol>;

  /// `program` must outlive this.
  Tables(const Program& program, const std::function<void()>& heed_limits);

  [[nodiscard]] bool has(Symbol predicate) const { return heads_.contains(predicate); }
  /// Positions among the program's clauses.
  [[nodiscard]] std::vector<std::uint32_t> clauses_for(TermId goal) const {
    return index_.candidates(program_.terms, goal);
  }
  /// Whether some clause has a premise that a fact of `predicate`, held in this way, may meet.
  [[nodiscard]] bool reads(Symbol predicate, Atom::Mode mode) const {
    return (mode == Atom::Mode::persistent ? callers_ : linear_callers_).contains(predicate);
  }
  /// Whether a proof of `predicate` from its clauses may use a fact up.
  [[nodiscard]] bool uses_up(Symbol predicate) const { return using_up_.contains(predicate); }
  /// `predicate`, and those whose proofs may rest on it.
  [[nodiscard]] Predicates resting_on(Symbol predicate) const { return closure({predicate}, callers_); }
  /// `roots`, and those on which their proofs may rest.
  [[nodiscard]] Predicates beneath(const std::vector<Symbol>& roots) const {
    return closure(roots, callees_);
  }
  /// Whether no proof of `predicate` goes through a table that calls itself, so that it has an end of
  /// answers.
  [[nodiscard]] bool is_finite(Symbol predicate) const {
    return !heads_.contains(predicate) || finite_.contains(predicate);
  }

 private:
  using Edges = std::unordered_map<Symbol, std::vector<Symbol>>;
  [[nodiscard]] static Predicates closure(std::vector<Symbol> pending, const Edges& edges);

  const Program& program_;
  AtomIndex index_;
  Predicates heads_;
  Edges callees_;
  Edges callers_;
  Edges linear_callers_;
  Predicates using_up_;
  Predicates finite_;
};

}  // namespace clew::linear
