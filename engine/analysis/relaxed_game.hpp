#pragma once

#include <optional>
#include <vector>

#include "engine/analysis/flat_task.hpp"

namespace clew {

/// Plays the rules as if a variable kept its old values beside each new one. What never happens here never
/// does.
class RelaxedGame {
 public:
  struct Play {
    std::vector<const Rule*> rules;  ///< Those that come to apply, the soonest first.
    /// A guess at the moves to a win, which counts a move again for each thing that needs it.
    std::optional<double> win_distance;
  };

  /// `flat` must outlive this.
  explicit RelaxedGame(const FlatModel& flat);

  /// A rule that writes `banned` never applies.
  [[nodiscard]] Play play(const State& from, std::optional<Write> banned = std::nullopt) const;

 private:
  /// One bound of a goal: the guard of a rule or, after those, a cube of the win.
  struct Wait {
    std::size_t goal;
    std::size_t bound;
  };

  void add_goal(const Cube& cube);
  [[nodiscard]] std::size_t number_of(VariableId variable, Value value) const;

  const FlatModel& flat_;
  IdVector<VariableId, std::size_t> first_numbers_;
  std::vector<std::vector<Wait>> waiting_;  ///< By the number of a variable's value.
  std::vector<std::size_t> bounds_of_;      ///< By goal.
  std::size_t bounds_ = 0;
};

}  // namespace clew
