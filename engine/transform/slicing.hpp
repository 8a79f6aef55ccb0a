#pragma once

#include "engine/transform/reduction.hpp"

namespace clew {

/// The room, what the endings read, and what is read by any rule that writes one of these.
[[nodiscard]] IdVector<VariableId, bool> relevant_variables(const FlatModel& flat);

/// Drops the other variables, and the rules that write nothing else.
///
/// A rule that is kept reads only what is kept, so it applies in a state just if it does in the sliced one.
/// A rule that is dropped leaves the sliced state as it is. So the two models have the same traces but for
/// moves that no shortest trace takes.
[[nodiscard]] Reduction slice(Reduction reduction);

}  // namespace clew
