#pragma once

// Which of a Ceptre file's stages and links its `#trace` runs.

#include <set>

#include "worlds/formats/linear/parse/syntax.hpp"

namespace clew::linear {

struct StagedRun {
  /// The first `#trace` whose stage Ceptre knows by then, or null.
  const Statement* trace = nullptr;
  /// The names of the stages that it knows there.
  std::set<std::string> stages;
};

/// Warns of each stage that is left out. `statements` must outlive the result.
[[nodiscard]] StagedRun staged_run(const std::vector<Statement>& statements, Complaints& complaints);

}  // namespace clew::linear
