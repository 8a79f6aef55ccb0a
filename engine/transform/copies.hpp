#pragma once

// A thing that can be copied has a variable for each room, which makes 2^rooms states of it. Often one copy
// does all that many can, and then one variable for its place is enough.

#include <vector>

#include "worlds/model/task.hpp"

namespace clew {

/// Turns each such thing's `hand` variable into a `place`, and leaves its `floor` variables unused. Returns
/// those variables, and keeps all ids, so that lift_from_slice() can take a trace. It declines a thing unless
/// it starts as one copy, none of its floors is in `kept`, and:
///
/// - only taking and dropping move it, and they do nothing else;
/// - only taking looks at its floors;
/// - every other move that asks about it wants it carried, and does nothing otherwise; no ending asks.
///
/// Then any trace can do without copies: take the thing once, keep it, and drop it only where the trace last
/// did. That is no longer, and leaves the same but for fewer copies, which win no more. So these are kept:
/// the verdict; the rooms and endings that can be reached; and the shortest traces to every ending and to a
/// stuck state. Each fatal move of the folded task is one of the world.
///
/// The world may have more. A copy that was left behind can make a state safe in which the one thing would be
/// lost already, and a later move can cut that copy off. There are no more if no state is stuck; or if no
/// cause of being stuck speaks of a folded thing; or if with_spare_copies() has no more. The caller must
/// see to that, or keep the thing's floors.
[[nodiscard]] std::vector<VariableId> fold_copies(Task& task, const std::vector<VariableId>& kept = {});

/// The label of the actions that with_spare_copies() adds.
inline constexpr const char* kSpareCopy = "(spare copy)";

/// A folded task, with two more moves for each of `things`, of which there must be some: a player who has it
/// may leave a copy in the room, and may then lose the one in hand. It has no features, and its endings are
/// not surveyed.
///
/// That helps no win, since carrying is as good. But each state of the world, with all copies but one taken
/// away, is then reached, and no later. A state can win just if it can with one of its copies alone. So each
/// fatal move of the world is fatal here too, as is each point of no return.
[[nodiscard]] Task with_spare_copies(const Task& task, const std::vector<VariableId>& things);

}  // namespace clew
