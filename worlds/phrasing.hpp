#pragma once

// Facts about a state, in the author's words. Nothing here knows a format: it goes by roles.

#include <string>
#include <vector>

#include "worlds/world.hpp"

namespace clew {

/// "the key is in the hall or the shed"; if `negated`, "the key is not in the hall".
[[nodiscard]] std::string phrase(const World& world, VariableId variable, const std::vector<Value>& values,
                                 bool negated = false);
[[nodiscard]] std::string phrase(const World& world, const Test& test);
/// "you are in the pit, and the key is in the hall".
[[nodiscard]] std::string phrase(const World& world, const Condition& condition);

/// What is true of `after` and was not of `before`, one phrase for each variable.
[[nodiscard]] std::vector<std::string> phrase_changes(const World& world, const State& before,
                                                      const State& after);

}  // namespace clew
