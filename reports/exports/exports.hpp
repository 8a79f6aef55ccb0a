#pragma once

// A world in another tool's language, so that its verdict can be checked there.

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "engine/analysis/flat_task.hpp"
#include "worlds/world.hpp"

namespace clew {

/// The model itself, as JSON. docs/reference/model.md gives the fields.
[[nodiscard]] nlohmann::ordered_json model_json(const World& world);
[[nodiscard]] std::string as_model_json(const World& world);

/// These three have the world's states, one for one, and say how far they check its requirement. Under
/// win-or-loss the Murphi adds a search for loops. `flat` must be of `world`.
[[nodiscard]] std::string as_promela(const World& world, const FlatTask& flat);
[[nodiscard]] std::string as_murphi(const World& world, const FlatTask& flat);
[[nodiscard]] std::string as_smv(const World& world, const FlatTask& flat);

}  // namespace clew
