#pragma once

// World in, report out: the path that the command line and the library share.

#include <string>

#include "checker/report.hpp"
#include "checker/request.hpp"
#include "checker/validation.hpp"
#include "support/workers.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// Every check, figure and finding.
[[nodiscard]] Report check_world(const Request& request, Workers& workers);
/// The same for a model that is already made.
[[nodiscard]] Report check_model(const World& world, const Request& request, Workers& workers);

/// Searches only as far as the nearest win. If the report has a `win_path`, its verdict means nothing.
[[nodiscard]] Report solve_world(const Request& request, Workers& workers);
/// The same for a model that is already made.
[[nodiscard]] Report solve_model(const World& world, const Request& request, Workers& workers);

/// Answers the world's own query. A solution is a `win_path` with `bindings`.
[[nodiscard]] Report query_world(const Request& request, Workers& workers);

/// The model that a check would search: with the goals, the requirement and the start that `request` gives.
[[nodiscard]] std::optional<World> read_model(const Request& request, Diagnostics& diagnostics);

/// As check_world(), and gives the model too, if there is one.
[[nodiscard]] Report check_keeping_model(const Request& request, Workers& workers,
                                         std::optional<World>& world);

/// What can be said without a search.
[[nodiscard]] Validation validate_world(const std::string& path, ReadOptions options);

}  // namespace clew
