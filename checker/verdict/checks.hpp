#pragma once

#include <optional>
#include <vector>

#include "engine/state_space.hpp"
#include "checker/report.hpp"

namespace clew {

/// Lantern's five checks, in its order, from the figures and diagnostics of `report`.
[[nodiscard]] std::vector<Check> five_checks(const Report& report, const std::optional<Audit>& audit);

}  // namespace clew
