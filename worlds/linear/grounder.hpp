#pragma once

// Finds each rule's instances over a growing set of facts.

#include <deque>

#include "worlds/linear/prover.hpp"

namespace clew::linear {

/// Facts, each with a count or a change of count. Sorted, and without zeros.
using Tally = std::vector<std::pair<FactId, std::int32_t>>;

/// Adds up the counts of each fact. A persistent one is there once at most.
[[nodiscard]] Tally tallied(Tally entries);
[[nodiscard]] Tally tally_of(const std::vector<Atom>& ground_atoms);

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

class Grounder {
 public:
  /// `program` and `budget` must outlive this. It and all that follows may throw Refusal and OutOfBudget.
  Grounder(Program& program, std::optional<std::uint32_t> bound, Budget& budget);

  /// Adds the instances that `fact` makes possible. Returns whether it is new.
  bool learn(FactId fact);
  /// Learns all that the instances produce, as if nothing were ever used up. Gives up, and returns false,
  /// past these limits.
  bool saturate(std::size_t most_instances, std::uint32_t deepest);

  [[nodiscard]] const std::deque<Instance>& instances() const { return instances_; }
  /// Each instance with each of its needs, by position, in the order that they were found.
  [[nodiscard]] const std::vector<std::pair<std::size_t, std::size_t>>& ways() const { return ways_; }
  /// The rule's name, and then its arguments.
  [[nodiscard]] std::string label(const Instance& instance) const;

 private:
  struct TooMany {};
  using Key = std::tuple<std::size_t, std::vector<TermId>, Tally>;

  void match(std::size_t rule, std::optional<std::size_t> premise, std::optional<FactId> fact);
  void record(std::size_t rule, Prover& prover);
  [[nodiscard]] bool passes_bound(const Instance& instance) const;

  Program* program_;
  std::optional<std::uint32_t> bound_;
  Budget* budget_;
  KnownFacts known_;
  std::map<Symbol, std::vector<std::pair<std::size_t, std::size_t>>> readers_;  ///< Rule and premise.
  std::set<Symbol> read_by_tables_;
  std::vector<bool> proves_last_;  ///< By rule.
  std::deque<Instance> instances_;
  std::vector<std::pair<std::size_t, std::size_t>> ways_;
  std::unordered_map<Key, std::size_t, boost::hash<Key>> positions_;
  std::optional<std::size_t> most_instances_;
};

}  // namespace clew::linear
