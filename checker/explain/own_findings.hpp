#pragma once

// Findings that fail a format's own checks, in the words that it supplies (worlds/own_check.hpp).

#include <optional>
#include <vector>

#include "checker/finding.hpp"
#include "worlds/world.hpp"

namespace clew {

/// The stall that is the fatal move of `finding`, or null.
[[nodiscard]] const Stall* stall_of(const World& world, const Finding& finding);
[[nodiscard]] bool has_stall(const World& world, const std::vector<Finding>& findings);
/// Whether `step` brings play to `stall`.
[[nodiscard]] bool comes_to(const World& world, const Stall& stall, const Step& step);

/// Words the stalls, each by its trace.
void word_stalls(const World& world, std::vector<Finding>& findings);
/// Words the locks too, and makes one finding of all the ways to bar one feature.
void word_own_findings(const World& world, std::vector<Finding>& findings);

/// Why an unwinnable world is so, if its format can tell.
[[nodiscard]] std::optional<Finding> own_root_cause(const World& world, const EverHolds& ever_holds);

}  // namespace clew
