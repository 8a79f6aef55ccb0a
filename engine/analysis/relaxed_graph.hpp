#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/analysis/relaxed_task.hpp"

namespace clew {

/// Runs a circuit, to learn what can never happen from a state. One for each thread.
class Horizon {
 public:
  /// `circuit` must outlive this.
  explicit Horizon(const Circuit& circuit);

  /// False only if no game from `state` meets what `gate` stands for.
  [[nodiscard]] bool may_reach(const State& state, Gate gate) { return may_reach(state, {&gate, 1}); }
  /// The same for each of `gates`.
  [[nodiscard]] bool may_reach(const State& state, std::span<const Gate> gates);
  /// The same for `after`, given that it is so of `before`. It is quick if the change can be undone.
  [[nodiscard]] bool may_still_reach(const State& before, const State& after, std::span<const Gate> gates);
  /// The same for every state within `sets`.
  [[nodiscard]] bool may_reach(const ValueSets& sets, Gate gate);

  /// Runs it to the end, after which is_on() and values() tell of `state`.
  void look_from(const State& state);
  [[nodiscard]] bool is_on(Gate gate) const { return waiting_[gate] <= 0; }
  [[nodiscard]] ValueSets values() const;

 private:
  void reset();
  void start_from(const State& state);
  void start(Gate gate);
  bool run_until(Gate gate);

  const Circuit& circuit_;
  std::vector<std::int32_t> needed_;
  std::vector<std::int32_t> waiting_;  ///< How many more inputs each gate needs.
  std::vector<Gate> queue_;
  std::size_t done_ = 0;
  std::size_t queued_ = 0;
};

}  // namespace clew
