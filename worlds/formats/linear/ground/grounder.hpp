#pragma once

// Finds each rule's instances over a growing set of facts.

#include <deque>
#include <memory>

#include "worlds/formats/linear/ground/prover.hpp"

namespace clew::linear {

/// A rule with a substitution, and with one effect.
struct Instance {
  std::size_t rule = 0;
  std::vector<TermId> values;
  Multiset change;
  /// It is enabled where any of these is there. A premise may be met in more ways than one.
  std::vector<Multiset> needs;
  /// It would make a number larger than the bound. It counts as enabled, but is never taken.
  bool is_beyond_bound = false;
  std::optional<TermId> script_entry;
};

class Grounder {
 public:
  /// `program` and `budget` must outlive this. It and all that follows may throw Refusal and
  /// OutOfBudget.
  Grounder(Program& program, CopyLimits copy_limits, std::optional<std::uint32_t> most, Budget& budget);

  /// Adds the instances that `fact` makes possible, together with all the facts learnt before.
  void learn(FactId fact);
  /// For some rules that has no end, or meets facts that never come together. Each state must be shown to
  /// them.
  [[nodiscard]] bool needs_states() const { return !matched_by_state_.empty(); }
  void match_in(const Multiset& state);
  /// Learns all that the instances produce, as if nothing were ever used up. Gives up, and returns false,
  /// past these limits.
  bool saturate(std::size_t most_instances, std::uint32_t deepest);

  [[nodiscard]] const std::deque<Instance>& instances() const { return instances_; }
  /// Each instance with each of its needs, by position, in the order that they were found.
  [[nodiscard]] const std::vector<std::pair<std::size_t, std::size_t>>& ways() const { return ways_; }
  [[nodiscard]] const Tables& tables() const { return *tables_; }
  /// The rule's name, and then its arguments.
  [[nodiscard]] std::string label(const Instance& instance) const;

  CopyLimits limits;
  /// A move that would raise a fact's count, or a number, above this is left out.
  std::optional<std::uint32_t> bound;

 private:
  using Key = std::tuple<std::size_t, std::vector<TermId>, Multiset>;

  /// The rules that may rest on a predicate which tables read.
  struct Dependents {
    Tables::Predicates predicates;
    /// Each with the premise to take first, if only one can rest on it and that one has an end of answers.
    std::map<std::size_t, std::optional<std::uint32_t>> rules;
  };

  const Dependents& dependents_of(Symbol predicate);
  void match(std::size_t rule, const KnownFacts& facts, const std::optional<Prover::Pivot>& pivot = {});
  void record(std::size_t rule, Prover& prover);
  void add(Instance instance, Multiset needs);
  [[nodiscard]] bool passes_bound(const Instance& instance) const;

  Program* program_;
  Budget* budget_;
  KnownFacts known_;
  std::shared_ptr<const Tables> tables_;
  std::vector<std::pair<std::size_t, std::uint32_t>> premises_;  ///< Rule and position.
  AtomIndex readers_;                                            ///< Of `premises_`.
  std::unordered_map<Symbol, std::vector<std::pair<std::size_t, std::uint32_t>>> premises_of_;
  std::unordered_map<Symbol, Dependents> dependents_;
  std::set<std::size_t> matched_by_state_;
  std::vector<bool> proves_last_;  ///< By rule.
  std::deque<Instance> instances_;
  std::vector<std::pair<std::size_t, std::size_t>> ways_;
  std::unordered_map<Key, std::size_t, boost::hash<Key>> positions_;
  /// The ways of each instance but its first.
  std::set<std::pair<std::size_t, Multiset>> later_ways_;
  std::size_t additions_ = 0;
  std::size_t most_instances_ = SIZE_MAX;
};

}  // namespace clew::linear
