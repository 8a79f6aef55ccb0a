#pragma once

// The explicit engine without its graph. It gives the same answers from a few bytes a state, which may lie on disk or on
// other machines, and it can be saved and resumed. docs/scale.md explains how.

#include <memory>

#include "engine/explorer.hpp"
#include "engine/resources.hpp"
#include "engine/solution.hpp"
#include "support/network.hpp"

namespace clew::lean {

/// `model`, `workers` and `budget` must outlive the solution. Throws OutOfBudget if it cannot even start, and
/// BadCheckpoint.
[[nodiscard]] std::unique_ptr<Solution> solve(const Model& model, const SearchOptions& options, const Resources& resources,
                                              Workers& workers, Budget& budget);

/// What every rank but 0 does: its share of each search, within `bytes`, until rank 0 calls dismiss().
void serve(Network& network, const Resources& resources, Workers& workers, std::optional<std::uint64_t> bytes);
void dismiss(Network& network);

}  // namespace clew::lean
