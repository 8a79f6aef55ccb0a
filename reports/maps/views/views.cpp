#include "reports/maps/views/views.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace clew {

std::optional<Map> draw(const Scene& scene, const MapRequest& request, Diagnostics& diagnostics) {
  const auto refuse = [&](std::string message, std::string hint) {
    diagnostics.push_back(file_error(scene.report.world, "bad-view", std::move(message)));
    diagnostics.back().hint = std::move(hint);
    return std::nullopt;
  };
  if (request.view == "rooms") return rooms_view(scene, request.max_nodes);
  if (scene.solution == nullptr) {
    const bool has_win = !scene.win.empty();
    if (request.view == "progress" && has_win) return itinerary_view(scene, request.max_nodes);
    if (request.is_optional) return std::nullopt;
    return refuse(fmt::format("the {} view needs {}", request.view,
                              request.view == "progress"
                                  ? "a win, and none was found"
                                  : "every state, and this world was checked by its routes alone"),
                  has_win ? "--view rooms and --view progress work" : "--view rooms works");
  }
  if (request.view == "progress") return progress_view(scene, request.max_nodes);
  if (request.view == "puzzles") return puzzles_view(scene, request.max_nodes);

  const std::size_t traced = scene.report.traps().size();
  if (request.around > traced) {
    return refuse(fmt::format("--around {}: the world has {} with a trace", *request.around,
                              counted(traced, "finding")),
                  "'clew check' numbers them");
  }
  if (request.project.empty()) return states_view(scene, request);

  std::vector<std::string_view> ids;
  for (const Variable& variable : scene.world.variables) ids.emplace_back(variable.id);
  std::vector<VariableId> kept;
  for (const std::string& id : request.project) {
    if (std::ranges::count(ids, id) == 0) {
      const std::string hint = did_you_mean(id, ids);
      return refuse(fmt::format("--project: there is no variable {}", in_quotes(id)),
                    hint.empty() ? "a variable is 'room', a thing or a flag" : hint);
    }
    // A thing and a flag may share an id.
    for (const VariableId variable : scene.world.variables.ids()) {
      if (ids[index_of(variable)] == id && std::ranges::count(kept, variable) == 0) kept.push_back(variable);
    }
  }
  if (auto map = projected_view(scene, kept, request.max_nodes)) return map;
  return refuse("--project needs every state, and this world has too many to count", "the other views work");
}

Observer map_drawer(std::vector<MapRequest> requests) {
  if (requests.empty()) return {};
  Observer drawer;
  for (const MapRequest& request : requests)
    drawer.variables.insert(drawer.variables.end(), request.project.begin(), request.project.end());
  drawer.look = [wanted = std::move(requests)](const Solved& solved, std::any& result) {
    const Scene scene(solved);
    if (!result.has_value()) result = std::vector<Map>();
    auto& maps = std::any_cast<std::vector<Map>&>(result);
    for (const MapRequest& request : wanted) {
      if (std::ranges::count(maps, request.view, &Map::view) > 0) continue;
      scene.effort.budget().require();
      if (auto map = draw(scene, request, solved.diagnostics)) maps.push_back(std::move(*map));
    }
  };
  return drawer;
}

std::vector<Map> maps_of(const Report& report) {
  const Observation& observation = report.observation;
  if (!observation.result.has_value()) return {};
  auto maps = std::any_cast<std::vector<Map>>(observation.result);
  for (Map& map : maps) {
    if (observation.is_of_a_stand_in) map.figures = label_of(report);
    if (!observation.caveat.empty()) map.folded.push_back(observation.caveat);
  }
  return maps;
}

}  // namespace clew
