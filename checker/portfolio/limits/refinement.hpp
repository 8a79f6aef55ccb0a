#pragma once

// A limit is a loss that only cuts play short: life, or a count of rounds. Its counters multiply the states
// by thousands, and hardly ever change the answer. So they are set aside, and taken up one by one only as
// needed.
//
// Setting a limit aside only lets play go on for longer. Every real state is still reached, and a way to an
// ending either is real or meets the limit, which is an ending too. So if no state is then stuck, none really
// is; and what is then never met, the win included, never really is. Whatever is claimed to happen is played
// on the whole world first. If a limit cuts that trace short, and no random game shows the same, the check is
// run again with that limit.
//
// The first check also finds locks: moves after which even a player who never met a limit could not win.
// open_checks.hpp decides what is left of the format's own checks.

#include <functional>

#include "checker/report.hpp"
#include "checker/request.hpp"
#include "engine/explicit/explicit_search.hpp"
#include "worlds/model/world.hpp"

namespace clew {

struct PlainChecker {
  /// Checks a model as for any world. `by_envelope` is for the symbolic engine.
  std::function<Report(const World& model, const Request& request, bool by_envelope)> check;
  /// Whether a model is better counted state by state.
  std::function<bool(const World& model)> is_small;
};

[[nodiscard]] bool has_limits(const World& model);

/// Its report has the format's own checks too.
[[nodiscard]] Report check_with_limits_aside(const World& world, const Request& request, Until until,
                                             const PlainChecker& plain);

}  // namespace clew
