#include "checker/explain/questions.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "checker/explain/needs.hpp"
#include "support/text.hpp"
#include "worlds/model/building.hpp"
#include "worlds/phrasing.hpp"

namespace clew {
namespace {

/// The earlier endings that fire while `ending` holds too.
std::vector<std::string> shadows_of(const World& world, const Ending& ending, StateSpace& space) {
  std::vector<std::string> ids;
  std::vector<Condition> found;
  while (const auto path = space.shortest_ending(ending.when, found)) {
    const Ending* other = ending_of(world, replay(world, world.start, path->trace));
    if (other == nullptr || other >= &ending) throw std::logic_error("an ending that cannot fire did");
    ids.push_back(other->id);
    found.push_back(other->when);
  }
  return ids;
}

Diagnostic warning_for(const World& world, const Ending& ending, const EndingRoute& route,
                       StateSpace& space) {
  Diagnostic warning{Severity::warning, "dead-ending",
                     fmt::format("the ending {} can never fire", in_quotes(ending.id)), route.location,
                     ending.why_never};
  if (!route.shadowed_by.empty()) {
    std::vector<std::string> others;
    for (const std::string& id : route.shadowed_by) others.push_back(in_quotes(id));
    warning.code = "shadowed-ending";
    warning.hint = fmt::format("whenever it holds, so does {}, which has priority", listed(others, "or"));
  } else if (ending.why_never.empty()) {
    const std::vector<Test> unmet = Needs(world, space.values_reached()).unmet(ending.when);
    warning.hint =
        unmet.empty()
            ? fmt::format("it needs that {}, and these are never so together", phrase(world, ending.when))
            : fmt::format("it needs that {}, which is never so", phrase(world, unmet.front()));
  }
  return warning;
}

}  // namespace

void survey_endings(const Problem& problem, StateSpace& space, Claims& claims) {
  const World& world = problem.world;
  std::vector<EndingRoute> routes;
  Diagnostics warnings;
  std::vector<Condition> earlier;
  for (const Ending& ending : world.endings) {
    EndingRoute& route = routes.emplace_back(EndingRoute{ending.id, ending.won, world.locate(ending.source)});
    if (const auto path = space.shortest_ending(ending.when, earlier)) {
      if (ending_of(world, replay(world, world.start, path->trace)) != &ending)
        throw std::logic_error("a trace does not lead to its ending");
      route.path = labels_of(world, path->trace);
      route.is_shortest = path->is_shortest;
      route.choices = path->trace;
    } else {
      route.shadowed_by = shadows_of(world, ending, space);
      if (!problem.opening.is_of_a_part()) warnings.push_back(warning_for(world, ending, route, space));
    }
    earlier.push_back(ending.when);
  }
  claims.endings = std::move(routes);
  extend(claims.diagnostics, warnings);
}

void judge_endings(const World& world, StateSpace& space, std::vector<EndingRoute>& routes) {
  std::vector<Condition> earlier;
  for (std::size_t i = 0; i < routes.size(); earlier.push_back(world.endings[i++].when)) {
    EndingRoute& route = routes[i];
    if (!route.won || route.can_be_missed) continue;
    const auto path = route.path ? space.shortest_miss(world.endings[i].when, earlier) : Path();
    if (path && !path->trace.empty()) {
      route.miss = {labels_of(world, path->trace), path->is_shortest,
                    world.locate(world.actions[path->trace.back().action].source), path->trace};
    }
    route.can_be_missed = path.has_value();
  }
}

}  // namespace clew
