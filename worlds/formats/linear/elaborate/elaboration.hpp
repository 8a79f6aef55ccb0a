#pragma once

// From statements to a Program. The Signature reads atoms and terms, the Unfolder puts in the definitions,
// and the RuleMaker turns what comes of that into rules and clauses.

#include "worlds/formats/linear/program.hpp"

namespace clew::linear {

struct Goals {
  std::vector<std::string> win;
  std::vector<std::string> lose;
  /// The program is for answering its first `#query`, in which more can be told apart than in a game.
  bool is_query = false;
};

/// The program in the file of `log`, with a rule for each goal. It means nothing if there were errors.
/// Those of the goals go to `goal_errors`.
[[nodiscard]] Program elaborate(Dialect dialect, const Goals& goals, DiagnosticLog& log,
                                Diagnostics& goal_errors);

}  // namespace clew::linear
