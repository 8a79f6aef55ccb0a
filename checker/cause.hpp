#pragma once

// A cause is a condition that holds after a fatal move and in no safe state: wherever it holds and the
// game goes on, the player is stuck.
//
// Many conditions fit that, and some only by accident: a flag that happens to be set by the same move.
// So the facts are first cut down to those that doom the player whatever else is true, by the argument of
// possible_values(). Only then are those dropped that the others imply in the states really reached.

#include <optional>
#include <span>
#include <string>

#include "engine/solution.hpp"
#include "support/budget.hpp"
#include "worlds/model.hpp"
#include "worlds/value_sets.hpp"

namespace clew {

/// `cause` in the author's words, the room last. A fact is denied if that names fewer of the `possible`
/// values.
[[nodiscard]] std::string words_for(const Model& model, const ValueSets& possible, Condition cause);

class CauseFinder {
 public:
  CauseFinder(const Model& model, Requirement requirement, Budget& budget);

  /// Whether possible_values() alone shows that `state` is stuck; under `win_or_loss`, that it is doomed.
  [[nodiscard]] bool is_hopeless(const State& state) const;
  /// A cause by that argument alone, which needs no search; nothing unless `move.to` is hopeless.
  [[nodiscard]] std::optional<Condition> evident_cause(const FatalMove& move) const;
  /// A cause from which no fact can be dropped. After a search that was cut short, and if there is no
  /// evident cause, it holds good only among the states seen. Under `win_or_loss` the evident facts may hold
  /// of a safe state too; they are then all kept, with the fewest others that tell the two apart.
  [[nodiscard]] Condition minimal_cause(const FatalMove& move, Solution& solution) const;
  /// Lets each fact take the other values that it has after fatal moves of `action`, while it stays a cause.
  void widen(Condition& cause, ActionId action, Solution& solution) const;

  [[nodiscard]] std::string words_for(Condition cause) const;

 private:
  /// The facts of `move.to`, those that explain least first.
  [[nodiscard]] Condition facts_of(const FatalMove& move) const;
  [[nodiscard]] std::optional<Condition> dooming_facts(const FatalMove& move) const;
  void drop_harmless(ValueSets& sets, std::span<const Test> facts, const State& state, Condition& kept) const;

  const Model& model_;
  Requirement requirement_;
  Budget& budget_;
  ValueSets possible_;
  IdVector<VariableId, bool> is_read_;
};

}  // namespace clew
