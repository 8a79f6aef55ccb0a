#pragma once

// The witness engine's way from model to report. It never sees every state, so each claim has a proof of its
// own: a route that the interpreter replays, or a circuit that rules something out.

#include <memory>

#include "checker/portfolio/engine_run.hpp"
#include "worlds/model/world.hpp"

namespace clew {

enum class Witnesses {
  none,
  first,  ///< If they give no verdict, the other engines have their turn.
  only,
};

/// By the request, or by the world's size.
[[nodiscard]] Witnesses witnesses_for(const World& world, const Request& request);

/// The inspection has no solution.
[[nodiscard]] std::unique_ptr<Inspection> inspect_by_witnesses(const Brief& brief);

}  // namespace clew
