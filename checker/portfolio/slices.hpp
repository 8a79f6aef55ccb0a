#pragma once

// Checks a large world on a smaller model: its steps are sliced, and its copies folded. Both keep the verdict
// and the shortest traces, but either can hide a fatal move. So wherever the smaller model has some, this
// makes sure that the world has no other, or puts back what could hide one and checks again.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checker/report.hpp"
#include "checker/request.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// Checks `smaller`, which `passes` have made of `world`. Gives nothing if its answer may not be the world's.
using SliceCheck = std::function<std::optional<Report>(
    const World& world, const World& smaller, const Request& request, std::vector<std::string> passes)>;

/// Nothing if the world must be checked as it is written. If a limit comes before the fatal moves, the ruins
/// and the points of no return are known to be all, the report has `stopped_by`.
[[nodiscard]] std::optional<Report> check_by_slices(const World& world, const Request& request,
                                                    const SliceCheck& check);

}  // namespace clew
