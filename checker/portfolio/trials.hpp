#pragma once

// Searches whose work is counted, so that they can be cut off at the same point in every run.

#include <memory>
#include <optional>

#include "checker/problem.hpp"
#include "engine/effort.hpp"

namespace clew {

// All work is in the steps that Effort counts. These rates make the explicit engine's about as long, on two
// cores.
inline constexpr double kStepsForAState = 0.5;
inline constexpr double kStepsForAnEdge = 0.05;

/// What an explicit search will have cost once its next layer is done, if that grows as the last one did.
class Forecast {
 public:
  explicit Forecast(const Task& task);

  void update(const Extent& extent);
  [[nodiscard]] double steps() const { return steps_; }

 private:
  double edge_steps_;
  double states_before_ = 1;
  double steps_ = 0;
};

/// Charges an explicit search to `effort`, which may end it.
[[nodiscard]] std::unique_ptr<StateSpace> solve_on_account(const Task& task, Until until, Workers& workers,
                                                           Effort& effort, const Resources& resources = {});

/// Whether the explicit engine finds all states in about a tenth of a second's work.
[[nodiscard]] bool is_quick_to_count(const Problem& problem);

/// A shortest win, if a moment's explicit search of the reduced task finds one. Deep, thin worlds are the
/// worst for breadth-first search on diagrams, and often shrink to little.
[[nodiscard]] std::optional<Trace> quick_win(const Task& task, Workers& workers, Budget& budget);

/// How many states `task` has at least, by a moment's work on diagrams. It is SearchOptions::least_states.
[[nodiscard]] double least_states(const Task& task, const Budget& budget);

}  // namespace clew
