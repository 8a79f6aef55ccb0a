#include "checker/explain/endings.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "checker/explain/findings.hpp"
#include "checker/explain/needs.hpp"
#include "engine/transform/lifting.hpp"
#include "engine/transform/slicing.hpp"
#include "support/text.hpp"
#include "worlds/model/phrasing.hpp"

namespace clew {
namespace {

/// The earlier endings that fire while `ending` holds too.
std::vector<std::string> shadows_of(const World& world, const Ending& ending, StateSpace& solution) {
  std::vector<std::string> ids;
  std::vector<Condition> found;
  while (const auto path = solution.shortest_ending(ending.when, found)) {
    const Ending* other = ending_of(world, replay(world, world.start, path->trace));
    if (other == nullptr || other >= &ending) throw std::logic_error("an ending that cannot fire did");
    ids.push_back(other->id);
    found.push_back(other->when);
  }
  return ids;
}

Diagnostic warning_for(const World& world, const Ending& ending, const EndingRoute& route,
                       StateSpace& solution) {
  Diagnostic warning{Severity::warning, "dead-ending",
                     fmt::format("the ending {} can never fire", in_quotes(ending.id)), route.location,
                     ending.why_never};
  if (!route.shadowed_by.empty()) {
    std::vector<std::string> others;
    for (const std::string& id : route.shadowed_by) others.push_back(in_quotes(id));
    warning.code = "shadowed-ending";
    warning.hint = fmt::format("whenever it holds, so does {}, which has priority", listed(others, "or"));
  } else if (ending.why_never.empty()) {
    const std::vector<Test> unmet = Needs(world, solution.values_reached()).unmet(ending.when);
    warning.hint =
        unmet.empty()
            ? fmt::format("it needs that {}, and these are never so together", phrase(world, ending.when))
            : fmt::format("it needs that {}, which is never so", phrase(world, unmet.front()));
  }
  return warning;
}

}  // namespace

void survey_endings(const World& world, StateSpace& solution, Report& report) {
  std::vector<EndingRoute> routes;
  Diagnostics warnings;
  std::vector<Condition> earlier;
  for (const Ending& ending : world.endings) {
    EndingRoute& route = routes.emplace_back(EndingRoute{ending.id, ending.won, world.locate(ending.source)});
    if (const auto path = solution.shortest_ending(ending.when, earlier)) {
      if (ending_of(world, replay(world, world.start, path->trace)) != &ending)
        throw std::logic_error("a trace does not lead to its ending");
      route.path = labels_of(world, path->trace);
      route.is_shortest = path->is_shortest;
      route.choices = path->trace;
    } else {
      route.shadowed_by = shadows_of(world, ending, solution);
      if (!report.is_of_a_part()) warnings.push_back(warning_for(world, ending, route, solution));
    }
    earlier.push_back(ending.when);
  }
  report.endings = std::move(routes);
  report.diagnostics.insert(report.diagnostics.end(), warnings.begin(), warnings.end());
}

void judge_endings(const Brief& brief, StateSpace& solution, std::vector<EndingRoute>& routes) {
  const World& world = brief.world;
  std::vector<Condition> earlier;
  for (std::size_t i = 0; i < routes.size(); earlier.push_back(world.endings[i++].when)) {
    EndingRoute& route = routes[i];
    if (!route.won || route.can_be_missed) continue;
    const auto path = route.path ? solution.shortest_miss(world.endings[i].when, earlier) : Path();
    if (path && !path->trace.empty()) {
      if (ending_of(world, replay(world, world.start, path->trace)) != nullptr)
        throw std::logic_error("the game does not go on after an ending is missed");
      if (brief.unsliced != nullptr) require_real(*brief.unsliced, world, path->trace);
      route.miss = {labels_of(world, path->trace), path->is_shortest,
                    world.locate(world.actions[path->trace.back().action].source)};
    }
    route.can_be_missed = path.has_value();
  }
}

}  // namespace clew
