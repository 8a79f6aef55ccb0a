#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "clew/verdict.hpp"
#include "engine/plain_search.hpp"
#include "engine/statistics.hpp"
#include "worlds/world.hpp"

namespace clew::testing {

/// Every figure of a model, straight from the definitions, by the interpreter alone.
struct Oracle {
  explicit Oracle(const World& world);

  PlainSpace space;
  std::vector<bool> is_ending;
  std::vector<bool> is_stuck;
  Verdict verdict = Verdict::proved;
  Counts counts;
  /// The first in the order of the actions.
  std::optional<std::vector<std::string>> win_path;
  std::optional<std::size_t> shortest_softlock;
  /// Action and room; the room is empty in a model that has none.
  std::set<std::pair<std::string, std::string>> fatal;
  std::map<std::string, std::size_t> soonest_fatal;  ///< By action: the length of its shortest fatal trace.
  /// An action that puts a room out of reach for good, with the room that it is taken in, and the room lost.
  std::set<std::pair<std::string, std::string>> no_return_from;
  std::set<std::pair<std::string, std::string>> no_return_losing;
  std::vector<std::string> unreachable_rooms;
  std::size_t unmet_features = 0;
};

}  // namespace clew::testing
