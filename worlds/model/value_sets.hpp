#pragma once

#include <boost/dynamic_bitset.hpp>

#include <vector>

#include "worlds/model/task.hpp"

namespace clew {

/// Some of one variable's values; as long as its domain.
using ValueSet = boost::dynamic_bitset<>;

/// Some values for each variable. It stands for every state that can be put together from them.
using ValueSets = IdVector<VariableId, ValueSet>;

/// Exactly `state`.
[[nodiscard]] ValueSets sets_of(const Task& task, const State& state);

[[nodiscard]] std::vector<Value> values_in(const ValueSet& set);

/// Whether some state within `sets` passes `test`.
[[nodiscard]] bool may_hold(const Test& test, const ValueSets& sets);
/// Whether each test may hold, though perhaps not in the same state.
[[nodiscard]] bool may_hold(const Condition& condition, const ValueSets& sets);

/// Whether the ending that `requirement` asks for may hold within `sets`.
[[nodiscard]] bool may_meet(const Task& task, Requirement requirement, const ValueSets& sets);

}  // namespace clew
