#pragma once

#include <algorithm>

#include "support/budget.hpp"

namespace clew {

/// How much longer a run may take, to work out what is known, if it is stopped after `seconds`.
[[nodiscard]] inline double grace_after(double seconds, Stop reason) {
  return std::clamp(seconds / 4, 0.5, reason == Stop::time ? 30.0 : 3.0);
}

/// For work that follows a check, and gets no more grace: it ends when the check's own would.
[[nodiscard]] inline Limits with_grace_spent(Limits limits) {
  if (limits.seconds) *limits.seconds += grace_after(*limits.seconds, Stop::time);
  limits.allows_grace = false;
  return limits;
}

}  // namespace clew
