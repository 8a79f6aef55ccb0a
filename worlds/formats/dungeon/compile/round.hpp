#pragma once

#include <vector>

#include "worlds/formats/dungeon/compile/variables.hpp"

namespace clew::dungeon {

struct RoundParts {
  Condition is_over;           ///< Holds between two rounds.
  std::vector<Feature> gates;  ///< One for each site.
  std::vector<FeatureId> cards;
};

/// Adds the actions of the setup and of a round to the table's model.
[[nodiscard]] RoundParts add_round(Tabletop& table);

}  // namespace clew::dungeon
