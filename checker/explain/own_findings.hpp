#pragma once

// The checks that a format adds to the usual five, and the words for the findings that fail them.

#include <optional>
#include <string>
#include <vector>

#include "checker/report.hpp"
#include "checker/explain/warnings.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// Beside the names of the run's own limits.
inline constexpr const char* kStoppedByWork = "work";

/// What is known beside a report. A lock is a finding of the world without its limits that is no stall.
struct Evidence {
  bool locks_are_known = false;
  bool is_locked_from_the_start = false;
  std::vector<Finding> locks;
  std::vector<Finding> late_locks;  ///< A limit cuts their traces short.
  std::vector<Finding> stalls;      ///< Those that the report lacks.
  FeaturesMet witnessed;
  /// The limit that ended a search for what is still open, if one did.
  std::optional<std::string> stopped_by;
};

/// The stall that is the fatal move of `finding`, or null.
[[nodiscard]] const Stall* stall_of(const World& world, const Finding& finding);

/// Whether `step` brings play to `stall`.
[[nodiscard]] bool comes_to(const World& world, const Stall& stall, const Step& step);

/// Of all its fatal moves.
[[nodiscard]] std::vector<Condition> causes_of(const Finding& finding);

/// Puts findings in the format's words, and makes one of all the ways to lock one gate.
void word_own_findings(const World& world, Report& report);

/// Adds the checks, and the locks and stalls as findings. `report` must be true of `world`.
void add_own_checks(const World& world, Evidence evidence, Report& report);

}  // namespace clew
