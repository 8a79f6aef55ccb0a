#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/diagnostic.hpp"
#include "worlds/datum.hpp"

namespace clew {

/// The state after each move of a replay.
struct Transcript {
  struct Step {
    std::string action;
    bool changed = false;
    std::vector<std::string> said;
    std::vector<std::string> changes;
    std::optional<std::string> room;
    std::vector<std::string> inventory;
    std::vector<std::string> flags;
    std::vector<std::pair<std::string, std::string>> places;
    std::vector<std::string> used_up;
    std::vector<std::string> facts;  ///< Those that have a variable, once for each copy.
    std::optional<std::string> ending;
    /// The state in the terms of a format that has a front end.
    std::optional<Datum> snapshot;
    std::optional<int> score;
    std::vector<std::string> answers;  ///< Lines that answered the questions which this move drew.
  };

  std::string world;
  std::vector<std::string> opening;
  std::vector<Step> steps;
  Diagnostics diagnostics;
};

}  // namespace clew
