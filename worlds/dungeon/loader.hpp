#pragma once

#include <optional>
#include <vector>

#include "support/invariant.hpp"
#include "worlds/complaints.hpp"
#include "worlds/dungeon/scenario.hpp"
#include "worlds/node.hpp"

namespace clew::dungeon {

struct Loaded {
  Scenario scenario;
  std::vector<Invariant> invariants;
};

/// Holds a document to the rules in docs/dungeon.md. It gives nothing if `complaints` has any error.
[[nodiscard]] std::optional<Loaded> load(const Node& document, Complaints& complaints);

}  // namespace clew::dungeon
