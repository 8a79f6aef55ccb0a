#pragma once

#include "checker/problem.hpp"
#include "checker/report.hpp"

namespace clew {

/// What `claims` come to if they stand up: never `invalid`. It is for choosing what to search next.
[[nodiscard]] Verdict verdict_of(const Claims& claims);

/// The one way to a verdict, its checks and its exit code. First the plain interpreter replays every trace on
/// `world`; if it refuses one, the verdict is `inconclusive`, with an error. `world` is null if none was
/// searched.
[[nodiscard]] Report decide(const Request& request, const Opening& opening, const World* world,
                            Claims claims);

// checks.cpp

/// The five usual checks, less those that `world` waives, and then its own. `world` may be null.
[[nodiscard]] std::vector<Check> checks_of(const Report& report, const World* world);

}  // namespace clew
