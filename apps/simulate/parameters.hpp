#pragma once

// What `--set` and `--sweep` can change.

#include <cstdint>
#include <string>
#include <vector>

#include "worlds/model/world.hpp"
#include "worlds/reading.hpp"

namespace clew::simulation {

/// Settings, sorted by what they act on. A later one overrides an earlier.
struct Changes {
  std::vector<Setting> of_reader;
  std::vector<Setting> starts;   ///< By variable id.
  std::vector<Setting> weights;  ///< By pattern.
  std::uint32_t max_moves = 0;

  /// Whether both leave the same states reachable, so that one check serves them.
  [[nodiscard]] bool has_same_world_as(const Changes& other) const;
};

/// What the rest throw. It is for the user.
struct BadParameter {
  std::string message;
  std::string hint;
};

/// `world` is the world as it is written.
[[nodiscard]] Changes changes_of(const std::vector<Setting>& settings, const World& world,
                                 std::uint32_t max_moves);

/// Changes the start and the weights.
void apply_changes(const Changes& changes, World& world);

}  // namespace clew::simulation
