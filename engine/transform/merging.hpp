#pragma once

#include "engine/transform/reduction.hpp"

namespace clew {

/// Merges states that the player can move between at will.
///
/// A rule is *free* if it writes one variable, reads only that and the room, and cannot end the game.
/// - Rooms that free rules join both ways form a *zone*, and get one stand-in.
/// - Values of another variable that a zone's free rules join both ways, such as the places where a thing
///   can be dropped and taken again, get one stand-in if no rule outside the zone tells them apart.
///
/// Inside the zone, merged states lead to each other, so what one can do all can, after some free moves.
/// Outside it, no rule tells them apart. So merged states reach the same endings, and are stuck together.
/// Lengths are not kept. It declines if the game is over at the start.
[[nodiscard]] Reduction merge_undoable(Reduction reduction, Effort& effort);

/// A write that every rule makes which moves the player, such as cancelling a question.
[[nodiscard]] std::optional<Write> write_of_every_walk(const FlatTask& flat);

/// Each room that can be reached, and perhaps others, by zone. Walking may make write_of_every_walk().
[[nodiscard]] std::vector<Values> zones_of(const FlatTask& flat, Effort& effort);

}  // namespace clew
