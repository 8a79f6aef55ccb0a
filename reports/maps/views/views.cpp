#include <fmt/format.h>

#include "reports/maps/views/map_builder.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

/// The view that is asked for; or nothing, with an error, if that needs what the world does not have.
std::optional<Map> draw(const ViewInput& input) {
  const Solved& solved = input.solved;
  const MapRequest& request = input.request;
  const auto refuse = [&](std::string message, std::string hint) {
    Diagnostic& error =
        solved.diagnostics.emplace_back(file_error(solved.report.world, "bad-view", std::move(message)));
    error.hint = std::move(hint);
    return std::nullopt;
  };
  if (request.view == "rooms") return rooms_view(input);
  if (solved.solution == nullptr) {
    const bool has_win = !solved.report.win_choices.empty();
    if (request.view == "progress" && has_win) return itinerary_view(input);
    if (request.is_optional) return std::nullopt;
    return refuse(fmt::format("the {} view needs {}", request.view,
                              request.view == "progress"
                                  ? "a win, and none was found"
                                  : "every state, and this world was checked by its routes alone"),
                  has_win ? "--view rooms and --view progress work" : "--view rooms works");
  }
  if (request.view == "progress") {
    std::optional<Map> stages = stages_view(input);
    return stages ? std::move(*stages) : milestones_view(input);
  }
  if (request.view == "puzzles") return puzzles_view(input);

  const std::size_t traced = solved.report.traps().size();
  if (request.around > traced) {
    return refuse(fmt::format("--around {}: the world has {} with a trace", *request.around,
                              counted(traced, "finding")),
                  "'clew check' numbers them");
  }
  if (request.project.empty()) return states_view(input);

  std::vector<std::string_view> ids;
  for (const Variable& variable : solved.world.variables) ids.emplace_back(variable.id);
  std::vector<VariableId> kept;
  for (const std::string& id : request.project) {
    if (std::ranges::count(ids, id) == 0) {
      const std::string hint = did_you_mean(id, ids);
      return refuse(fmt::format("--project: there is no variable {}", in_quotes(id)),
                    hint.empty() ? "a variable is 'room', a thing or a flag" : hint);
    }
    // A thing and a flag may share an id.
    for (const VariableId variable : solved.world.variables.ids()) {
      if (ids[index_of(variable)] == id) add_once(kept, variable);
    }
  }
  if (auto map = projected_view(input, kept)) return map;
  return refuse("--project needs every state, and this world has too many to count", "the other views work");
}

}  // namespace

Observer map_drawer(std::vector<MapRequest> requests) {
  if (requests.empty()) return {};
  Observer drawer;
  for (const MapRequest& request : requests) append_all(drawer.variables, request.project);
  drawer.look = [wanted = std::move(requests)](const Solved& solved, std::any& result) {
    const auto flat =
        solved.solution != nullptr ? std::optional(flatten(solved.world, solved.effort)) : std::nullopt;
    if (!result.has_value()) result = std::vector<Map>();
    auto& maps = std::any_cast<std::vector<Map>&>(result);
    for (const MapRequest& request : wanted) {
      if (std::ranges::count(maps, request.view, &Map::view) > 0) continue;
      solved.effort.budget().require();
      if (auto map = draw({solved, flat ? &*flat : nullptr, request})) maps.push_back(std::move(*map));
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
