#pragma once

// A world in another tool's language, so that its verdict can be checked there.

#include <string>

#include "worlds/flat_model.hpp"
#include "worlds/model.hpp"

namespace clew {

/// The model itself, as JSON. docs/export.md gives the fields.
[[nodiscard]] std::string as_model_json(const Model& model);

/// These three have the world's states, one for one. `flat` must be of `model`.
[[nodiscard]] std::string as_promela(const Model& model, const FlatModel& flat);
[[nodiscard]] std::string as_murphi(const Model& model, const FlatModel& flat);
[[nodiscard]] std::string as_smv(const Model& model, const FlatModel& flat);

}  // namespace clew
