#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/witness/circuit.hpp"

namespace clew {

/// Finds a cheap way through a circuit, as a guess at what is left to do. One for each thread.
class Estimator {
 public:
  struct Estimate {
    /// How many things there are to do, not counting walks.
    std::uint32_t tasks = 0;
    std::vector<std::uint32_t> rules;
    /// The counters that must move, by any rule that will do.
    std::vector<Gate> tallies;
  };

  /// `circuit` must outlive this.
  explicit Estimator(const Circuit& circuit);

  /// To the nearest of `goals`. Nothing only if no game from `state` meets any of them, or none meets `kept`.
  [[nodiscard]] std::optional<Estimate> estimate(const State& state, std::span<const Gate> goals, Gate kept);
  /// After estimate(): the input that turned on an OR gate on the way. A fact of the state has none.
  [[nodiscard]] std::optional<Gate> support_of(Gate gate) const;

  /// Makes a rule the last resort from now on. Returns whether it was not already.
  bool shun(std::uint32_t rule);
  /// Adds a little to the cost of each rule, by `seed`, in place of what was added before.
  void vary(std::uint64_t seed);

 private:
  struct Slot {
    std::uint32_t cost = 0;  ///< Of an AND gate: its weight and its inputs so far.
    std::uint32_t link = 0;  ///< How many inputs an AND gate waits for; an OR gate's best input.
  };

  void weigh();
  void offer(Gate gate, std::uint32_t cost, Gate from);
  void pass_on(Gate gate, std::uint32_t cost);
  [[nodiscard]] bool is_reached(Gate gate) const;
  [[nodiscard]] Estimate trace_back(Gate goal);

  const Circuit& circuit_;
  std::vector<bool> is_shunned_;
  std::uint64_t seed_ = 0;
  std::vector<Slot> fresh_;
  std::vector<Slot> slots_;
  std::vector<std::uint8_t> is_and_;
  std::vector<std::uint64_t> heap_;  ///< Cost above gate.
  std::vector<bool> is_traced_;
};

}  // namespace clew
