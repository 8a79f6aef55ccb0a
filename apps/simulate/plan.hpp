#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "worlds/reading.hpp"

namespace clew::simulation {

inline constexpr std::uint64_t kMostRuns = 1'000'000'000'000;
inline constexpr std::uint64_t kUsualMaxStates = 20'000'000;

/// What to simulate, beside the world.
struct Plan {
  std::uint64_t runs = 10'000;
  std::uint64_t seed = 1;
  std::uint32_t max_moves = 10'000;
  bool checks = true;
  bool is_exact = false;
  /// If it is given, exact odds are tried however many states the check has counted.
  std::optional<std::uint64_t> max_states;
  std::vector<Setting> settings;
  std::string parameter;            ///< The one to sweep,
  std::vector<std::string> values;  ///< if it has any.
  bool is_paired = true;
  std::uint64_t logged_runs = 100;
};

}  // namespace clew::simulation
