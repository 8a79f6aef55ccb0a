#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/analysis/relaxed_task.hpp"
#include "worlds/model/trace.hpp"

namespace clew {

/// Finds where the player can walk from a state, and takes rules there. Each move is the interpreter's. A
/// world without rooms has one room, 0. One for each thread.
class Walker {
 public:
  /// `circuit` must outlive this.
  explicit Walker(const Circuit& circuit);

  /// Rooms are then found as they are asked for.
  void set_out(const State& state, Nerve nerve);
  [[nodiscard]] Value origin() const { return order_.front(); }
  [[nodiscard]] bool reaches(Value room);
  /// The nearest room that the rule's guard allows.
  [[nodiscard]] std::optional<Value> nearest_for(const Circuit::Rule& rule);

  /// These are for a room that it reaches.
  [[nodiscard]] const State& state_in(Value room) const { return arrivals_[room].state; }
  [[nodiscard]] std::uint32_t moves_to(Value room) const { return arrivals_[room].moves; }
  void append_way(Value room, Trace& trace) const;

  /// The state after `rule`, if it applies to `state` and changes it.
  [[nodiscard]] std::optional<State> take(const Circuit::Rule& rule, const State& state) const;

 private:
  struct Arrival {
    bool is_reached = false;
    State state;
    std::uint32_t moves = 0;
    Value from = 0;
    const Circuit::Rule* rule = nullptr;
  };

  /// Returns false if there is no room left to go on from.
  bool widen();

  const Circuit& circuit_;
  std::vector<std::vector<const Circuit::Rule*>> walks_;  ///< By the room that they leave.
  std::vector<Arrival> arrivals_;
  std::vector<Value> order_;
  std::size_t widened_ = 0;
  Nerve nerve_ = Nerve::cautious;
};

/// `state`, with the least changes that make the rule's guard hold. It need not be reachable.
[[nodiscard]] State supposing(const Circuit::Rule& rule, State state);

/// The choice of `action` that leads from one state to the other.
[[nodiscard]] Choice choice_between(const Task& task, ActionId action, const State& from, const State& to);

}  // namespace clew
