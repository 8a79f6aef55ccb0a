#pragma once

// Proves of actions that they are never fatal, because wherever one is taken the player can get back to the
// very state that they left.

#include "engine/analysis/relaxed_task.hpp"
#include "support/workers.hpp"

namespace clew {

enum class Reversibility {
  always,          ///< Or it never changes anything.
  unless_unlucky,  ///< All but some outcomes of chance that are not their case's first.
  not_shown,
};

/// Throws OutOfBudget.
[[nodiscard]] IdVector<ActionId, Reversibility> reversibility_of_actions(const RelaxedTask& relaxed,
                                                                         Workers& workers, Budget& budget);

}  // namespace clew
