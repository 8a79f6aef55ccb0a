#pragma once

#include <vector>

#include "worlds/model/task.hpp"
#include "worlds/model/value_sets.hpp"

namespace clew {

/// The variables for the low end of a key: those that moves change by themselves, to and fro, so that most
/// of their combinations are likely to be states. The choice affects only speed.
struct LowVariables {
  /// The first is the pivot: the room, or else the variable that tells most actions apart.
  std::vector<VariableId> variables;
  /// How many low bits should tell the states of one cell apart.
  unsigned bits = 0;
};

[[nodiscard]] LowVariables choose_low_variables(const Task& task, const ValueSets& possible);

/// A variable that others are compared with, since guard tables can do that only with the pivot. Failing
/// that, the one that leaves the fewest cases on its fullest page.
[[nodiscard]] VariableId pivot_for_walks(const Task& task);

}  // namespace clew
