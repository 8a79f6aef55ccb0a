#pragma once

#include <functional>
#include <optional>

#include "checker/report.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// The root cause of an unwinnable world, if that is a gate that can never be passed. A gate is a feature
/// with one way, whose first test is of its room. `ever_holds` may say yes where the truth is no.
[[nodiscard]] std::optional<Finding> impassable_gate(const World& world,
                                                     const std::function<bool(const Condition&)>& ever_holds);

}  // namespace clew
