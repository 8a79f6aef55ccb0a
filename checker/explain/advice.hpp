#pragma once

#include <vector>

#include "checker/report.hpp"
#include "engine/state_space.hpp"
#include "support/budget.hpp"
#include "support/workers.hpp"
#include "worlds/model/world.hpp"

namespace clew {

inline constexpr int kMostVerbsSearched = 3;

/// What makes a world large, and what to change, each with a line of the file.
///
/// For a verb that the win does not need, it searches the world again without that verb, under `limits`,
/// and so measures what the verb costs. `complete` says whether `seen` is the whole world.
[[nodiscard]] std::vector<Remark> advise(const World& world, const Census& census, Extent seen, bool complete,
                                         const Limits& limits, Workers& workers);

}  // namespace clew
