#pragma once

// World in, report out: the path that the command line and the library share.
//
//   portfolio/  chooses engines and abstractions. Each gives claims: what it has shown, with the evidence.
//   verdict/    says what a claim is. Its decide() turns claims into the verdict, the checks and the exit
//   code. explain/    words the findings, and answers what else an author asks: fixes, needs, points of no
//   return.

#include <optional>
#include <string>

#include "checker/report.hpp"
#include "checker/request.hpp"
#include "checker/validation.hpp"
#include "support/workers.hpp"
#include "worlds/world.hpp"

namespace clew {

/// Every check, figure and finding.
[[nodiscard]] Report check_world(const Request& request, Workers& workers);
/// The same, and gives the world too, if it could be read.
[[nodiscard]] Report check_keeping_world(const Request& request, Workers& workers,
                                         std::optional<World>& world);
/// The same for a world that is already read.
[[nodiscard]] Report check_compiled(const World& world, const Request& request, Workers& workers);

/// Searches only as far as the nearest win. If the report has a `win_path`, its verdict means nothing.
[[nodiscard]] Report solve_world(const Request& request, Workers& workers);
/// The same for a world that is already read.
[[nodiscard]] Report solve_compiled(const World& world, const Request& request, Workers& workers);

/// Answers the world's own query. A solution is a `win_path` with `bindings`.
[[nodiscard]] Report query_world(const Request& request, Workers& workers);

/// The world that a check would search: with the goals, the requirement and the start that `request` gives.
[[nodiscard]] std::optional<World> compile_world(const Request& request, Diagnostics& diagnostics);

/// For a world that was not even read, since some other input had these errors, or was stopped by a limit.
[[nodiscard]] Report unread_report(std::string path, Diagnostics errors,
                                   std::optional<std::string> stopped_by);

/// What can be said without a search.
[[nodiscard]] Validation validate_world(const std::string& path, ReadOptions options);

}  // namespace clew
