#pragma once

#include "engine/witness/errand_search.hpp"

namespace clew {

/// A win or, for the other requirement, any ending.
[[nodiscard]] Aim aim_for(const Circuit& circuit, Requirement requirement);

/// Finds routes by many short searches. The same calls in the same order give the same plans. It learns which
/// rules lead nowhere, and a copy knows what it knew.
class Planner {
 public:
  /// Both must outlive this.
  Planner(const Circuit& circuit, Budget& budget) : kit_(circuit), budget_(budget) {}

  /// Each gives up after about `most_states`, and throws OutOfBudget. A cautious one turns bold if it must.
  [[nodiscard]] Plan plan(const State& from, const Aim& aim, Nerve nerve, std::size_t most_states);
  /// To aim_for(requirement). A win of many parts is won a part at a time, if that works.
  [[nodiscard]] Plan finish(const State& from, Requirement requirement, Nerve nerve, std::size_t most_states);

  [[nodiscard]] const Circuit& circuit() const { return kit_.circuit; }
  /// Free to use between plans.
  [[nodiscard]] Walker& walker() { return kit_.walker; }

 private:
  [[nodiscard]] Plan win_by_parts(State state, Nerve nerve, std::size_t most_states);

  SearchKit kit_;
  Budget& budget_;
  std::uint64_t seed_ = 0;
  std::vector<std::size_t> setbacks_;  ///< For each part of the win, how often it was put off.
};

}  // namespace clew
