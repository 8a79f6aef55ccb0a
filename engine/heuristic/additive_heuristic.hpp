#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/analysis/relaxed_task.hpp"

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
    /// The variables whose present values it counts on, once for each use.
    std::vector<VariableId> uses;
  };

  /// `circuit` must outlive this.
  explicit Estimator(const Circuit& circuit);

  /// To all of `goals`, or to the nearest. Nothing only if no game from `state` gets there with the nerve
  /// that it is set to.
  [[nodiscard]] std::optional<Estimate> to_all(const State& state, std::span<const Gate> goals);
  [[nodiscard]] std::optional<Estimate> to_any(const State& state, std::span<const Gate> goals);
  /// Of a gate that the last estimate reached, by the sum of the moves for each of its needs.
  [[nodiscard]] std::uint32_t cost_of(Gate gate) const { return slots_[gate].cost; }
  /// After an estimate: the input that turned on an OR gate on the way. A fact of the state has none.
  [[nodiscard]] std::optional<Gate> support_of(Gate gate) const;

  /// From now on, a rule counts as at least this many moves more. Returns whether that is news.
  bool shun(std::uint32_t rule, std::uint32_t moves);
  [[nodiscard]] std::uint32_t shunning_of(std::uint32_t rule) const { return shunning_[rule]; }
  /// Unless `seed` is 0, each rule costs a little more, by chance.
  void set_mood(Nerve nerve, std::uint64_t seed);

 private:
  struct Slot {
    std::uint32_t cost = 0;  ///< Of an AND gate: its weight and its inputs so far.
    std::uint32_t link = 0;  ///< How many inputs an AND gate waits for; an OR gate's best input.
  };

  void weigh();
  void offer(Gate gate, std::uint32_t cost, Gate from);
  void enqueue(Gate gate, std::uint32_t cost);
  void pass_on(Gate gate, std::uint32_t cost);
  [[nodiscard]] bool is_reached(Gate gate) const;
  template <class IsDone>
  bool run_until(const State& state, const IsDone& is_done);
  [[nodiscard]] Estimate trace_back(std::vector<Gate> open);
  [[nodiscard]] std::uint32_t reluctance(const Circuit::Rule& rule) const;

  const Circuit& circuit_;
  std::vector<std::uint32_t> shunning_;
  Nerve nerve_ = Nerve::bold;
  std::uint64_t seed_ = 0;
  std::vector<Slot> fresh_;
  std::vector<Slot> slots_;
  std::vector<std::uint8_t> is_and_;
  /// The gates that wait to be passed on: a linked list for each cost. Entry 0 ends a list.
  std::vector<std::uint32_t> heads_;
  std::vector<std::pair<Gate, std::uint32_t>> entries_;
  std::uint32_t level_ = 0;
  std::uint32_t dearest_ = 0;
  std::vector<bool> is_traced_;
};

}  // namespace clew
