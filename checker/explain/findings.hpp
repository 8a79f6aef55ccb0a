#pragma once

#include <vector>

#include "checker/explain/cause.hpp"
#include "checker/report.hpp"
#include "engine/state_space.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// Sorts every fatal move into findings, one for each mistake, shortest first. An action is in just one.
///
/// Two actions are the same mistake if a cause of one covers the other; if they lead into the same closed set
/// of rooms for the same reason; or if they do the same to the same thing and their causes overlap, as with
/// three keys that each open the wrong door. Returns whether it finished; if the budget ran out, `findings`
/// has the first ones.
bool find_mistakes(const World& world, StateSpace& solution, const CauseFinder& causes,
                   std::size_t most_causes, Budget& budget, std::vector<Finding>& findings);

/// The finding for one fatal move. The interpreter replays `trace`, which ends with that move, first.
/// `rank` is how many findings come before it.
[[nodiscard]] Finding finding_for(const World& world, const FatalMove& move, const Trace& trace,
                                  const Condition& cause, const CauseFinder& causes, std::size_t rank = 0);

/// The same without its `why`. `words` say the cause.
[[nodiscard]] Finding unexplained_finding(const World& world, const FatalMove& move, const Trace& trace,
                                          const Condition& cause, std::string words);

/// Fills in its steps.
void narrate(const World& world, Finding& finding);
/// Those of the findings that a page shows, while `budget` lasts, and of later ones while the steps are few.
void narrate(const World& world, std::vector<Finding>& findings, Budget& budget);

}  // namespace clew
