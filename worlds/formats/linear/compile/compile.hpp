#pragma once

#include "worlds/formats/linear/ground/net.hpp"
#include "worlds/formats/linear/scripts.hpp"

namespace clew::linear {

/// One action for each instance of a rule, and one ending for each instance of a goal.
[[nodiscard]] World compile(const Program& program, const Net& net, std::optional<Script> script,
                            Budget& budget);

}  // namespace clew::linear
