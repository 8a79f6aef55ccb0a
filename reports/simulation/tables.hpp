#pragma once

#include <string>
#include <vector>

#include "reports/simulation/digest.hpp"

namespace clew::simulation {

/// What each result is called. Where no win is named, nothing is stuck: play only comes to rest.
[[nodiscard]] ByResult<std::string> result_names(const Variant& variant);
/// The same, but empty for a result that no variant has.
[[nodiscard]] ByResult<std::string> names_of_results_seen(const Simulation& simulation);

[[nodiscard]] std::vector<Table> tables_of(const Variant& variant);
/// The variants side by side, and how each differs from the first.
[[nodiscard]] std::vector<Table> tables_of_sweep(const Simulation& simulation);

}  // namespace clew::simulation
