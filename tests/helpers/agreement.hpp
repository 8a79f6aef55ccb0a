#pragma once

// Reports against the oracle.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/report.hpp"
#include "engine/symbolic/symbolic_engine.hpp"
#include "engine/transform/reduction.hpp"
#include "tests/helpers/oracle.hpp"
#include "worlds/world.hpp"

namespace clew::testing {

/// `count` times CLEW_TEST_SCALE.
std::uint64_t scaled(std::uint64_t count);

/// Its JSON, without the profile.
std::string bytes_of(Report report);

/// An engine and reductions, used whether or not the schedule would choose them.
struct Method {
  std::optional<SymbolicOptions> symbolic;
  std::optional<Passes> passes;
};
std::vector<Method> every_reduced_method();
/// With the points of no return.
Report check_by(const World& world, const Method& method);

void expect_same_figures(const Report& report, const Oracle& oracle);
/// The same fatal moves and lengths. Each cause must be true and, if nothing was reduced, minimal.
void expect_same_findings(const World& world, const Report& report, const Oracle& oracle);
void expect_same_points_of_no_return(const Report& report, const Oracle& oracle);

}  // namespace clew::testing
