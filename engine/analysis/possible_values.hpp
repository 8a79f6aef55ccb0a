#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "worlds/model/value_sets.hpp"

namespace clew {

/// Every value that a variable can take after starting within `sets`, and perhaps more.
///
/// It plays the game as if a variable kept its old values beside each new one. So what is missing from
/// the result can never happen, and that is known without looking at a single state. It grounds the task:
/// a relaxed graph is built from its result, and has a node for each thing in each room, where this has a
/// bit.
[[nodiscard]] ValueSets possible_values(const Task& task, ValueSets sets);
/// The same from the task's start.
[[nodiscard]] ValueSets possible_values(const Task& task);

/// The fixpoint of possible_values(), for asking many times. The task is read once; a question then costs
/// only the rules that its values wake, and values can be added and taken back.
class PossibleValues {
 public:
  /// A fixpoint to go back to.
  struct Mark {
    std::size_t values = 0;
    std::size_t waits = 0;
    std::size_t wakings = 0;
    bool may_win = false;
    bool may_end = false;
  };

  /// `task` must outlive this. No variable has a value yet.
  explicit PossibleValues(const Task& task);
  PossibleValues(const PossibleValues&) = delete;

  /// Forgets all values but those of `state`.
  void start_from(const State& state);
  void add(VariableId variable, Value value);
  /// Adds all that can follow. Every variable must have a value.
  void spread() { (void)spread_until(std::nullopt); }
  /// Whether may_meet() holds of all that can follow. It stops as soon as that is so.
  [[nodiscard]] bool spread_until(std::optional<Requirement> requirement);

  /// Only at a fixpoint.
  [[nodiscard]] Mark mark() const {
    return {added_.size(), waits_.size(), wakings_.size(), may_win_, may_end_};
  }
  void undo(const Mark& mark);

  [[nodiscard]] const ValueSets& sets() const& { return sets_; }
  [[nodiscard]] ValueSets sets() && { return std::move(sets_); }

 private:
  /// A case that changes something, or else an ending.
  struct Rule {
    const Condition* offered;
    const Case* option;
    bool wins = false;
  };
  using Waiters = std::vector<std::uint32_t>;
  /// Those before `woken` have had their turn.
  struct Queue {
    Waiters waiters;
    std::size_t woken = 0;
  };

  void add_rule(Rule rule);
  void enqueue(std::uint32_t rule, bool postpone);
  [[nodiscard]] bool may_pass(const Test& test) const;
  bool passes(const Condition& condition);
  void wait_for(const Test& test);
  void wait_in(Waiters& waiters);
  void apply(const std::vector<Step>& steps);

  const Task& task_;
  std::vector<Rule> rules_;
  Waiters unconditional_;
  IdVector<VariableId, Queue> on_any_value_;
  std::unordered_map<std::uint64_t, Waiters> on_value_;

  ValueSets sets_;
  IdVector<VariableId, std::vector<Value>> values_;  ///< The same, in the order that they came.
  bool may_win_ = false;
  bool may_end_ = false;

  Waiters pending_;
  Waiters postponed_;
  std::vector<char> is_queued_;
  std::uint32_t current_ = 0;

  // What undo() takes back.
  std::vector<VariableId> added_;
  std::vector<Waiters*> waits_;
  std::vector<std::pair<Queue*, std::size_t>> wakings_;
};

}  // namespace clew
