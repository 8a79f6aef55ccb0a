#pragma once

// Which engine answers, and whether on a reduced model.
//
// The explicit engine leads, on all cores. Between its layers the symbolic engine takes turns, and may spend
// a fifth of the work that the explicit one has done or is by then known to need. So it costs little where
// diagrams are poor, and where they are good it never has to wait. Reduced models take smaller turns still.
// Their answer has no counts, so it is kept in reserve until the world has proved too large to count.
//
// Turns are measured in work and not in time, so the same engine answers in every run, at any thread count.

#include <memory>

#include "checker/portfolio/engine_run.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// Whether the explicit engine finds all states in about a tenth of a second's work.
[[nodiscard]] bool is_quick_to_count(const World& world, Workers& workers, Budget& budget);

/// The inspection that finished, or else the one that got furthest.
[[nodiscard]] std::unique_ptr<Inspection> race(const Brief& brief);

}  // namespace clew
