#pragma once

#include <vector>

#include "checker/report.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// The five usual checks, less those that `world` waives, and then its own. `world` may be null.
[[nodiscard]] std::vector<Check> checks_of(const Report& report, const World* world);

}  // namespace clew
