#pragma once

// Decides what a check with limits aside, and random games, have left open of a format's own checks. Each
// question is put as a model that can be won just if the thing happens in the world with all its limits.

#include <functional>
#include <optional>

#include "checker/report.hpp"
#include "checker/explain/own_findings.hpp"
#include "support/budget.hpp"
#include "worlds/model/trace.hpp"
#include "worlds/model/world.hpp"

namespace clew {

struct WinAnswer {
  std::optional<Trace> win;
  bool is_known = false;  ///< There is a win, or there is proved to be none.
};

/// Looks for a win of a model, with all its limits in force.
using WinSearch = std::function<WinAnswer(const World& model)>;

/// Decides the rooms, the gates, and the cards unless one has failed already, as far as `search` can. Those
/// that are never met are taken out of `report.features_met`, with a warning.
void settle_features(const World& world, const WinSearch& search, Evidence& evidence, Report& report);

/// The same for the stalls that `report` has no finding for. It also finds those that only ever come in one
/// move with another.
void settle_stalls(const World& world, const WinSearch& search, Evidence& evidence, Report& report);

/// Turns one of `evidence.late_locks` into a lock, or proves that a limit comes before every lock, if it can.
/// `free` is the model that they were found in, and `check` checks one that is made from it. Throws
/// OutOfBudget.
void settle_locks(const World& world, World free, const WinSearch& search,
                  const std::function<Report(const World&)>& check, Evidence& evidence, Budget& budget);

}  // namespace clew
