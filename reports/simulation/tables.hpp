#pragma once

#include "reports/document/document.hpp"
#include "reports/simulation/simulation.hpp"

namespace clew::simulation {

/// The few figures that matter most.
[[nodiscard]] std::vector<document::Tile> tiles_of(const Variant& variant);
[[nodiscard]] std::vector<document::Block> tables_of(const Variant& variant);
/// The variants side by side, and how each differs from the first.
[[nodiscard]] std::vector<document::Block> tables_of_sweep(const Simulation& simulation);

}  // namespace clew::simulation
