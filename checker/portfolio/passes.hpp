#pragma once

// What the engine and the passes that claims rest on say of a world.

#include <algorithm>
#include <optional>
#include <string_view>

#include "checker/verdict/claims.hpp"

namespace clew {

inline constexpr const char* kWitnessEngine = "witness";
inline constexpr std::string_view kSlicing = "slicing";
inline constexpr std::string_view kFoldingCopies = "folding copies";
inline constexpr std::string_view kSettingLimitsAside = "setting limits aside";

[[nodiscard]] inline bool rests_on(const Claims& claims, std::string_view pass) {
  return std::ranges::count(claims.reductions, pass) > 0;
}

/// At least this many states are not stuck, unless the start is.
[[nodiscard]] inline std::optional<Count> least_live_states(const Claims& claims) {
  const Counts& counts = claims.counts;
  if (counts.states && *counts.states < UINT64_MAX)
    return counts.states->at_most() - counts.stuck_states.value_or(0).at_most();
  // Some passes are used on a world of any size. The engines' own are kept for one that they cannot count.
  const auto is_an_engines = [](std::string_view pass) { return pass != kSlicing && pass != kFoldingCopies; };
  const bool is_uncountable =
      counts.states || claims.engine == kWitnessEngine ||
      (!rests_on(claims, kSettingLimitsAside) && std::ranges::any_of(claims.reductions, is_an_engines));
  return is_uncountable ? std::optional<Count>(kCountableStates) : std::nullopt;
}

}  // namespace clew
