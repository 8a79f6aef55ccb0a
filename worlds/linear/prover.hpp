#pragma once

// Matches premises against the facts known so far, and proves them from the tables, by unification.

#include <functional>
#include <unordered_set>

#include "support/budget.hpp"
#include "worlds/linear/program.hpp"

namespace clew::linear {

/// A ground atom, linear or persistent.
enum class FactId : std::uint32_t {};

[[nodiscard]] inline FactId fact_of(TermId atom, bool is_persistent) {
  return static_cast<FactId>(index_of(atom) << 1 | (is_persistent ? 1 : 0));
}
[[nodiscard]] inline TermId atom_of(FactId fact) { return static_cast<TermId>(index_of(fact) >> 1); }
[[nodiscard]] inline bool is_persistent(FactId fact) { return (index_of(fact) & 1) != 0; }

struct KnownFacts {
  std::unordered_set<FactId> all;
  std::map<Symbol, std::vector<FactId>> by_predicate;
};

class Prover {
 public:
  /// A proof that goes too deep, or a search for one that does not end.
  struct Diverged {};
  /// A fact that a match rests on.
  struct Use {
    FactId fact;
    bool is_consumed;
  };

  /// All of these must outlive it.
  Prover(Program& program, const KnownFacts& known, Budget& budget)
      : program_(program), terms_(program.terms), known_(known), budget_(budget) {}

  /// Calls `on_match` for each way to meet the premises of `rule`, in the order `order`. With `first`, the
  /// first of them is met by that fact.
  void match(const Rule& rule, const std::vector<std::size_t>& order, std::optional<FactId> first,
             const std::function<void()>& on_match);

  /// During `on_match`: a term of the rule with its variables filled in, and the facts used.
  [[nodiscard]] TermId filled(TermId term) { return resolve({term, 0}, 0); }
  [[nodiscard]] const std::vector<Use>& uses() const { return uses_; }

 private:
  /// A term, and where the values of its variables begin.
  struct Closure {
    TermId term{};
    std::uint32_t frame = 0;
  };
  struct Goal {
    Closure atom;
    Atom::Mode mode;
    const Goal* next;
    const Goal* parent;  ///< The goal whose clause this is of.
  };

  void solve(const Goal* goal, std::size_t depth);
  void try_fact(const Goal& goal, FactId fact, std::size_t depth);
  void try_clauses(const Goal& goal, const std::vector<Clause>& clauses, std::size_t depth);
  [[nodiscard]] bool repeats(const Goal& goal);
  [[nodiscard]] Closure followed(Closure closure) const;
  [[nodiscard]] bool occurs(std::uint32_t slot, Closure closure, std::size_t depth);
  bool unify(Closure a, Closure b, std::size_t depth);
  void undo(std::size_t trail_size);
  TermId resolve(Closure closure, std::size_t depth);
  void step(std::size_t depth);

  Program& program_;
  Terms& terms_;
  const KnownFacts& known_;
  Budget& budget_;
  std::vector<std::optional<Closure>> values_;
  std::vector<std::uint32_t> trail_;
  std::vector<Use> uses_;
  const std::function<void()>* on_match_ = nullptr;
  std::uint64_t steps_ = 0;
  std::uint64_t steps_in_proof_ = 0;
};

}  // namespace clew::linear
