#pragma once

// A variant before it is played: what `--set` and `--sweep` change in it, and what its check finds.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/report.hpp"
#include "engine/random/walk.hpp"
#include "reports/simulation/simulation.hpp"
#include "worlds/reading.hpp"
#include "worlds/world.hpp"

namespace clew::simulation {

/// Settings, sorted by what they act on. A later one overrides an earlier.
struct Changes {
  std::vector<Setting> of_reader;
  std::vector<Setting> starts;   ///< By variable id.
  std::vector<Setting> weights;  ///< By pattern.
  std::uint32_t max_moves = 0;
};

/// What the next two throw. It is for the user.
struct BadParameter {
  std::string message;
  std::string hint;
};

/// `world` is the world as it is written.
[[nodiscard]] Changes changes_of(const std::vector<Setting>& settings, const World& world,
                                 std::uint32_t max_moves);

/// Changes the start and the weights.
void apply_changes(const Changes& changes, World& world);

/// What a check of a world tells its runs: where they are stuck, and by which finding.
struct Hazards {
  std::vector<KnownTrap> traps;  ///< Each is certain.
  IdVector<ActionId, std::optional<std::uint32_t>> finding_of;
  std::vector<FindingRate> findings;  ///< Without their rates.
  Basis basis;
  std::optional<Count> live_states;  ///< At least this many are not stuck.
};

/// `check` is of `world`.
[[nodiscard]] Hazards hazards_of(const World& world, const Report& check);

}  // namespace clew::simulation
