#pragma once

#include "reports/json_values.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// What as_model_json() writes, for a writer that builds on it.
[[nodiscard]] Json model_json(const World& world);

}  // namespace clew
