#pragma once

// Finds each rule's instances over a growing set of facts.

#include <deque>
#include <memory>

#include "worlds/formats/linear/ground/usage.hpp"

namespace clew::linear {

/// A rule with a substitution, and with one effect.
struct Instance {
  std::size_t rule = 0;
  std::vector<TermId> values;
  Tally change;
  /// It is enabled where any of these is there. A premise may be met in more ways than one.
  std::vector<Tally> needs;
  /// It would make a number larger than the bound. It counts as enabled, but is never taken.
  bool is_beyond_bound = false;
  std::optional<TermId> script_entry;
};

/// The program cannot be grounded. The span is a rule's.
struct Refusal {
  Span at;
  std::string code;
  std::string message;
  std::string hint;
};

[[nodiscard]] Refusal endless_proof(const Rule& rule);

/// The premises of `rule` from left to right, as Celf and Ceptre take them. If a table then has no end of
/// answers, it may still have few with `tables_last`, once the facts have given its variables their values.
[[nodiscard]] std::vector<std::uint32_t> order_of(const Program& program, const Tables& tables,
                                                  const Rule& rule, bool tables_last);

class Grounder {
 public:
  /// `program`, `limits` and `budget` must outlive this. It and all that follows may throw Refusal and
  /// OutOfBudget.
  Grounder(Program& program, const CopyLimits& limits, std::optional<std::uint32_t> bound, Budget& budget);

  /// Adds the instances that `fact` makes possible, together with all the facts learnt before.
  void learn(FactId fact);
  /// For some rules that has no end, or meets facts that never come together. Each state must be shown to
  /// them.
  [[nodiscard]] bool needs_states() const { return !matched_by_state_.empty(); }
  void match_in(const Tally& state);
  /// Learns all that the instances produce, as if nothing were ever used up. Gives up, and returns false,
  /// past these limits.
  bool saturate(std::size_t most_instances, std::uint32_t deepest);

  [[nodiscard]] const std::deque<Instance>& instances() const { return instances_; }
  /// Each instance with each of its needs, by position, in the order that they were found.
  [[nodiscard]] const std::vector<std::pair<std::size_t, std::size_t>>& ways() const { return ways_; }
  [[nodiscard]] const Tables& tables() const { return *tables_; }
  /// The rule's name, and then its arguments.
  [[nodiscard]] std::string label(const Instance& instance) const;

 private:
  struct TooMany {};
  using Key = std::tuple<std::size_t, std::vector<TermId>, Tally>;

  /// The rules that may rest on a predicate which tables read.
  struct Dependents {
    Tables::Predicates predicates;
    /// Each with the premise to take first, if only one can rest on it and that one has an end of answers.
    std::map<std::size_t, std::optional<std::uint32_t>> rules;
  };

  const Dependents& dependents_of(Symbol predicate);
  void match(std::size_t rule, const KnownFacts& facts, std::optional<Prover::Pivot> pivot,
             std::optional<std::uint32_t> first);
  void record(std::size_t rule, Prover& prover);
  void add(Instance instance, Tally needs);
  [[nodiscard]] bool passes_bound(const Instance& instance) const;

  Program* program_;
  const CopyLimits* limits_;
  std::optional<std::uint32_t> bound_;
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
  std::set<std::pair<std::size_t, Tally>> later_ways_;
  std::size_t additions_ = 0;
  std::optional<std::size_t> most_instances_;
};

}  // namespace clew::linear
