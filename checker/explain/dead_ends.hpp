#pragma once

#include <vector>

#include "checker/finding.hpp"
#include "engine/heuristic/traps.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// For each part of the goal that `doomed` has put out of reach: how it could be met from `before`, down to
/// the fact that is gone.
[[nodiscard]] std::vector<Remark> why_hopeless(const World& world, const RelaxedTask& relaxed,
                                               Requirement requirement, const State& before,
                                               const State& doomed);

[[nodiscard]] Finding finding_for(const World& world, const RelaxedTask& relaxed, Requirement requirement,
                                  const Mistake& mistake);

}  // namespace clew
