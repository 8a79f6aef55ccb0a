#pragma once

// A thing that can be copied has a variable for each room, which makes 2^rooms states of it. Often one copy
// does all that many can, and then one variable for its place is enough.

#include <cstddef>
#include <vector>

#include "worlds/model.hpp"

namespace clew {

/// Turns each such thing's `hand` variable into a `place`, and leaves its `floor` variables unused. Returns
/// how many there were. A thing qualifies if it starts as one copy, none of its floors is in `kept`, and:
///
/// - only taking and dropping move it, and they do nothing else;
/// - only taking looks at its floors;
/// - every other move that asks about it wants it carried, and does nothing otherwise; no ending asks.
///
/// Then any trace can do without copies: take the thing once, keep it, and drop it only where the trace last
/// did. That is no longer, and leaves the same but for fewer copies, which win no more. So the verdict and
/// the shortest traces to every ending and to a stuck state are kept. A move that is fatal only to a player
/// who has made copies is not found.
std::size_t fold_copies(Model& model, const std::vector<VariableId>& kept = {});

}  // namespace clew
