#pragma once

#include <vector>

#include "worlds/model/invariant.hpp"
#include "worlds/formats/cave/database.hpp"

namespace clew::cave {

/// What load() made sure of, with counts, and the census of rooms that no chain of `goto` rules reaches.
/// A room to stand in is counted under the first special way that opens it. Forced rooms are among "the
/// rest".
[[nodiscard]] std::vector<Invariant> invariants_of(const Database& database);

}  // namespace clew::cave
