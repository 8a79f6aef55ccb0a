#pragma once

// Finds the atoms that may unify with one, without going through all those of its predicate.

#include "worlds/formats/linear/terms.hpp"

namespace clew::linear {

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

}  // namespace clew::linear
