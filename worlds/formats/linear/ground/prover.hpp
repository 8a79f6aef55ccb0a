#pragma once

// Matches premises against facts, and proves them from the tables, by unification.

#include <functional>
#include <span>

#include "support/budget.hpp"
#include "worlds/formats/linear/ground/facts.hpp"
#include "worlds/formats/linear/tables.hpp"

namespace clew::linear {

class KnownFacts {
 public:
  /// For facts from many states, as if there were no end of copies of each.
  KnownFacts() = default;
  /// Those of one state.
  KnownFacts(const Terms& terms, const Multiset& state);

  /// Returns whether it is new.
  bool add(const Terms& terms, FactId fact, std::int32_t copies = INT32_MAX);
  /// Of one that has been added.
  [[nodiscard]] std::int32_t copies(FactId fact) const { return copies_.at(fact); }
  /// In the order that they were added. Those that unify with `atom` are among them.
  [[nodiscard]] std::vector<FactId> candidates(const Terms& terms, TermId atom) const;
  [[nodiscard]] bool is_one_state() const { return is_one_state_; }

 private:
  std::unordered_map<FactId, std::int32_t> copies_;
  std::vector<FactId> facts_;
  AtomIndex index_;
  bool is_one_state_ = false;
};

class Prover {
 public:
  /// A proof that goes too deep, or a search for one that does not end.
  struct Diverged {};
  /// A table calls itself and uses facts up, so only the facts of one state tell where it ends.
  struct NeedsOneState {};

  /// A fact that a match rests on.
  struct Use {
    FactId fact;
    Atom::Mode mode;        ///< Of the premise that it meets.
    std::uint32_t premise;  ///< Of the rule: the one that it meets, or helps to prove.
    /// If it meets a premise of a clause, how many of the uses just before it are for that clause too.
    std::optional<std::uint32_t> earlier_in_clause;
  };
  /// A new fact, which each match must rest on.
  struct Pivot {
    FactId fact;
    /// The premise to take first, if any.
    std::optional<std::uint32_t> first;
    /// It may meet any premise, or help to prove one of these. If this is null, it meets the first.
    const Tables::Predicates* resting_on_it = nullptr;
  };

  /// It serves for one match(). All of these must outlive it.
  Prover(Program& program, const Tables& tables, const KnownFacts& known, Budget& budget)
      : program_(program), terms_(program.terms), tables_(tables), known_(known), budget_(budget) {}

  /// Calls `on_match` for each way to meet the premises of `rule`. They are taken from left to right, as Celf
  /// and Ceptre do. If a table then has no end of answers, it may still have few with `tables_last`, once the
  /// facts have given its variables their values.
  void match(const Rule& rule, bool tables_last, const std::optional<Pivot>& pivot,
             const std::function<void()>& on_match);

  /// During `on_match`: a term of the rule with its variables filled in, all their values, and the facts
  /// used.
  [[nodiscard]] TermId filled(TermId term) { return resolve({term, 0}, 0); }
  [[nodiscard]] std::vector<TermId> values_of(const Rule& rule);
  [[nodiscard]] const std::vector<Use>& uses() const { return uses_; }

  /// What to throw if a match of `rule` has Diverged, whatever the order.
  [[nodiscard]] static Refusal endless_proof(const Rule& rule);

 private:
  /// A term, and where the values of its variables begin.
  struct Closure {
    TermId term{};
    std::uint32_t frame = 0;
  };
  struct Goal {
    Closure atom;
    Atom::Mode mode = Atom::Mode::linear;
    std::uint32_t premise = 0;
    const Goal* parent = nullptr;  ///< The goal whose clause this is of.
    std::size_t first_use = 0;     ///< Of that clause.
    const Goal* next = nullptr;
    bool has_pivot_ahead = false;  ///< A goal after this one may rest on the pivot.
  };

  void chain(std::span<Goal> goals, const Goal* next) const;
  [[nodiscard]] bool may_reach_pivot(const Goal* goal) const;
  void solve(const Goal* goal, std::size_t depth);
  void try_fact(const Goal& goal, FactId fact, std::size_t depth);
  void try_clauses(const Goal& goal, TermId filled_goal, std::size_t depth);
  [[nodiscard]] bool is_circle(const Goal& goal);
  /// Equal as they stand, without giving any variable a value.
  [[nodiscard]] bool is_same(Closure a, Closure b, std::size_t depth);
  [[nodiscard]] Closure followed(Closure closure) const;
  [[nodiscard]] bool occurs(std::uint32_t slot, Closure closure, std::size_t depth);
  bool unify(Closure a, Closure b, std::size_t depth);
  void undo(std::size_t trail_size);
  TermId resolve(Closure closure, std::size_t depth);
  void step(std::size_t depth);

  Program& program_;
  Terms& terms_;
  const Tables& tables_;
  const KnownFacts& known_;
  Budget& budget_;
  std::vector<std::optional<Closure>> values_;
  std::vector<std::uint32_t> trail_;
  std::vector<Use> uses_;
  std::optional<Pivot> pivot_;  ///< Until it is used.
  const std::function<void()>* on_match_ = nullptr;
  std::uint64_t steps_ = 0;
  std::uint64_t steps_in_proof_ = 0;
};

/// What a match needs and uses up. Here Celf and Ceptre differ most.
struct Usage {
  Multiset needs;
  Multiset change;  ///< Not yet added up.
};

/// Calls `use` for each way in which copies of the facts can meet `uses`, the one with the fewest first.
///
/// In Celf there is one: each use has its own copy of a fact, unless that is persistent. In Ceptre a plain
/// premise needs a copy that its rule or clause has not used yet, and a `!` premise takes any. All the linear
/// copies that were used are used up, and `$A` makes a linear `A`, whatever met it.
void for_each_usage(Dialect dialect, std::vector<Prover::Use> uses,
                    const std::function<void(const Usage&)>& use);

}  // namespace clew::linear
