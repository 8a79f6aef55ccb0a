#pragma once

// No view has more than `max_nodes` nodes, and none gives a stuck state and a safe one the same node unless
// it is of rooms, which say their share. Each may throw OutOfBudget. Only itinerary_view(), rooms_view() and
// draw() take a scene that has no solution.

#include <optional>

#include "reports/maps/views/scene.hpp"
#include "worlds/model/world.hpp"

namespace clew {

/// The stages that the player can wander freely, and the moves between them. If they are too many, or the
/// states too many to list, it is progress_along_win().
[[nodiscard]] Map progress_view(const Scene& scene, std::size_t max_nodes);
/// The states grouped by how far along one win they are.
[[nodiscard]] Map progress_along_win(const Scene& scene, std::size_t max_nodes);
/// One win as a chain of what it settles. It is all that can be drawn of progress without a solution.
[[nodiscard]] Map itinerary_view(const Scene& scene, std::size_t max_nodes);
/// What those three share.
[[nodiscard]] Map blank_progress(const Scene& scene);
void size_by_states(Map& map);

[[nodiscard]] Map rooms_view(const Scene& scene, std::size_t max_nodes);
/// What rooms_view() gives for a world of compass exits that is large or has regions. Nothing for any other,
/// or if it has too many rooms outside its mazes.
[[nodiscard]] std::optional<Map> wall_view(const Scene& scene, std::size_t max_nodes);
[[nodiscard]] Map puzzles_view(const Scene& scene, std::size_t max_nodes);
/// `request.around` must be a finding with a trace.
[[nodiscard]] Map states_view(const Scene& scene, const MapRequest& request);
/// Nothing if the world was reduced, and so its states are not known.
[[nodiscard]] std::optional<Map> projected_view(const Scene& scene, const std::vector<VariableId>& kept,
                                                std::size_t max_nodes);

/// The view that `request` names; or nothing, with an error, if it asks for what the world does not have.
[[nodiscard]] std::optional<Map> draw(const Scene& scene, const MapRequest& request,
                                      Diagnostics& diagnostics);

}  // namespace clew
