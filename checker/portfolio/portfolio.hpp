#pragma once

// The sources of claims, from the outside in. An abstraction makes variants of its world, has those further
// in check them, and weakens their claims until they are true of its own. A new way to prove worlds is one
// more function here, and a line in claims_by_engines().

#include <optional>

#include "checker/portfolio/engine_run.hpp"
#include "checker/portfolio/passes.hpp"

namespace clew {

/// By whatever suits the world: one of the next two.
[[nodiscard]] Claims claims_about(const Problem& problem);

/// limits/open_checks.cpp: for a world with a win, and losses that only cut play short. The claims bear on
/// its own checks too. Unless it `counts_if_small`, even a small world has its limits set aside.
[[nodiscard]] Claims claims_with_limits_aside(const Problem& problem, bool counts_if_small = true);

/// bound.cpp: claims_by_engines(), but with no loss taken for forced where a move goes beyond the bound.
[[nodiscard]] Claims claims_up_to_bound(const Problem& problem);

/// By witnesses, by slices, or by the engines that see every state; and followed up.
[[nodiscard]] Claims claims_by_engines(const Problem& problem);

/// slices.cpp: nothing if the world must be checked as it is written. If a limit comes before the fatal
/// moves, the ruins and the points of no return are known to be all, the claims have `stopped_by`.
[[nodiscard]] std::optional<Claims> claims_by_slices(const Problem& problem);

/// schedule.cpp: the engines that see every state take turns. Gives the run that finished, or else the one
/// that got furthest.
[[nodiscard]] std::unique_ptr<EngineRun> take_turns(const Problem& problem);

/// exhaustive.cpp: what the state space that `search` gives shows, if it gives one. Passes Outpaced on.
void claim_from_states(EngineRun& run, const std::function<std::unique_ptr<StateSpace>()>& search);

/// witnesses.cpp: what plans and the delete relaxation show. The world must name a win.
void claim_from_witnesses(EngineRun& run);
enum class Witnesses {
  none,
  first,  ///< If they give no verdict, the other engines have their turn.
  only,
};

/// By the request, or by the world's size.
[[nodiscard]] Witnesses witnesses_for(const World& world, const Request& request);

/// The steps after an engine's own: each that is asked for, as far as the claims allow. It frees the states.
[[nodiscard]] Claims follow_up(EngineRun& run);

}  // namespace clew
