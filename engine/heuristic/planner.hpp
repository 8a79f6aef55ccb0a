#pragma once

#include <map>

#include "engine/heuristic/macro_search.hpp"

namespace clew {

/// A win or, for Requirement::ending, any ending.
[[nodiscard]] Aim aim_for(const Circuit& circuit, Requirement requirement);

/// How many states can be estimated for the price of reading so many wires, and kept in memory.
[[nodiscard]] std::size_t states_within(const Circuit& circuit, std::size_t wires);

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

  /// A route that meets as many of `goals` together as it can, one after another. It is `found` if that is
  /// all.
  [[nodiscard]] Plan gather(State state, std::span<const Circuit::Goal> goals, Nerve nerve,
                            std::size_t most_states);
  /// As plan(), but each try first picks up some things at random. An estimate does not see the way back, and
  /// so not what that will need.
  [[nodiscard]] Plan plan_laden(const State& from, const Aim& aim, std::size_t most_states);

  [[nodiscard]] const Circuit& circuit() const { return kit_.circuit; }
  /// Free to use between plans.
  [[nodiscard]] Walker& walker() { return kit_.walker; }

 private:
  SearchKit kit_;
  Budget& budget_;
  std::uint64_t seed_ = 0;
  std::map<Gate, std::size_t> setbacks_;  ///< How often each goal was put off.
};

}  // namespace clew
