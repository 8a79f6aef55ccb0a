#pragma once

#include <optional>
#include <vector>

#include "worlds/model/invariant.hpp"
#include "worlds/source/complaints.hpp"
#include "worlds/formats/dungeon/scenario.hpp"
#include "worlds/source/node.hpp"

namespace clew::dungeon {

struct Loaded {
  Scenario scenario;
  std::vector<Invariant> invariants;
};

/// Holds a document to the rules in docs/dungeon.md. It gives nothing if `complaints` has any error.
[[nodiscard]] std::optional<Loaded> load(const Node& document, Complaints& complaints);

}  // namespace clew::dungeon
