#pragma once

// A cause is a condition that holds after a fatal move and in no safe state: wherever it holds and the
// game goes on, the player is stuck.
//
// Many conditions fit that, and some only by accident: a flag that happens to be set by the same move.
// So the facts are first cut down to those that doom the player whatever else is true, by the argument of
// possible_values(). Only then are those dropped that the others imply in the states really reached.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checker/explain/needs.hpp"
#include "engine/analysis/possible_values.hpp"
#include "engine/state_space.hpp"
#include "support/budget.hpp"
#include "worlds/world.hpp"

namespace clew {

/// `cause` in the author's words, the room last. A fact is denied if that names fewer of the `possible`
/// values.
[[nodiscard]] std::string words_for(const World& world, const ValueSets& possible, Condition cause);

/// For one thread.
class CauseFinder {
 public:
  CauseFinder(const World& world, Requirement requirement, Budget& budget);

  /// Whether possible_values() alone shows that `state` is stuck; under `win_or_loss`, that it is doomed.
  [[nodiscard]] bool is_hopeless(const State& state) const;
  /// A cause by that argument alone, which needs no search; nothing unless `move.to` is hopeless.
  [[nodiscard]] std::optional<Condition> evident_cause(const FatalMove& move) const;
  /// A cause from which no fact can be dropped. After a search that was cut short, and if there is no
  /// evident cause, it holds good only among the states seen. Under `win_or_loss` the evident facts may hold
  /// of a safe state too; the other facts are then dropped first.
  [[nodiscard]] Condition minimal_cause(const FatalMove& move, StateSpace& space) const;
  /// Lets each fact take the other values that it has after fatal moves of `action`, while it stays a cause.
  void widen(Condition& cause, ActionId action, StateSpace& space) const;

  [[nodiscard]] std::string words_for(Condition cause) const;
  /// possible_values() after `state`, until the next call of any of these functions.
  [[nodiscard]] const ValueSets& possible_after(const State& state) const;
  /// What is needed for what, if only `can_be`, which must outlive the result, is still possible.
  [[nodiscard]] Needs needs_within(const ValueSets& can_be) const;

 private:
  /// The variables that ever change, those that explain least of `move.to` first.
  [[nodiscard]] std::vector<VariableId> ranked_variables(const FatalMove& move) const;
  [[nodiscard]] std::optional<Condition> dooming_facts(const FatalMove& move) const;
  /// Lets `variable` have any value, unless the requirement might then be met. Returns whether it did.
  bool try_to_free(VariableId variable, State& pattern) const;

  const World& world_;
  Requirement requirement_;
  Budget& budget_;
  mutable PossibleValues spread_;
  ValueSets possible_;
  IdVector<VariableId, std::vector<Value>> possible_lists_;
  IdVector<VariableId, bool> is_read_;
  mutable std::optional<Needs> needs_;
  /// States with some variables left free, from which the requirement might be met.
  mutable std::set<State> hopeful_;
};

}  // namespace clew
