#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "clew/verdict.hpp"
#include "support/counts.hpp"
#include "worlds/plain_search.hpp"

namespace clew::testing {

/// Every figure of a model, straight from the definitions, by the interpreter alone.
struct Oracle {
  explicit Oracle(const Model& model);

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
  std::vector<std::string> unreachable_rooms;
  std::size_t unmet_features = 0;
};

}  // namespace clew::testing
