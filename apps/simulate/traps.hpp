#pragma once

// What a check of a world tells its runs: where they are stuck, and by which finding.

#include <optional>
#include <vector>

#include "checker/report.hpp"
#include "engine/random/walk.hpp"
#include "reports/simulation/simulation.hpp"
#include "worlds/model/world.hpp"

namespace clew::simulation {

struct Hazards {
  std::vector<KnownTrap> traps;  ///< Each is certain.
  IdVector<ActionId, std::optional<std::uint32_t>> finding_of;
  std::vector<FindingRate> findings;  ///< Without their rates.
  Basis basis;
  std::optional<Count> live_states;  ///< At least this many are not stuck.
};

/// `check` is of `world`.
[[nodiscard]] Hazards hazards_of(const World& world, const Report& check);
[[nodiscard]] Hazards hazards_unchecked(const World& world);

}  // namespace clew::simulation
