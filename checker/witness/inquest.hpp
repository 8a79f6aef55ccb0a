#pragma once

// The witness engine's way from model to report. It never sees every state, so each claim has a proof of its
// own: a route that the interpreter replays, or a circuit that rules something out.

#include <memory>

#include "checker/inspection.hpp"

namespace clew {

/// Whether the world is one for this engine, by the request or by its size.
[[nodiscard]] bool calls_for_witnesses(const Model& model, const Request& request);

/// The inspection has no solution.
[[nodiscard]] std::unique_ptr<Inspection> inspect_by_witnesses(const Brief& brief);

}  // namespace clew
