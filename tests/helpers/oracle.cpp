#include "tests/helpers/oracle.hpp"

#include <algorithm>

#include "worlds/model/interpreter.hpp"

namespace clew::testing {
namespace {

std::uint64_t count(const std::vector<bool>& marks) {
  return static_cast<std::uint64_t>(std::count(marks.begin(), marks.end(), true));
}

std::optional<std::size_t> first(const std::vector<bool>& marks) {
  const auto found = std::find(marks.begin(), marks.end(), true);
  return found == marks.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - marks.begin()));
}

std::vector<std::string> path_to(const World& world, const PlainSpace& space, std::size_t state) {
  std::vector<std::string> path;
  while (state != 0) {
    const auto edge = std::ranges::find(space.edges, state, &PlainSpace::Edge::to);
    path.insert(path.begin(), world.actions[edge->action].label);
    state = edge->from;
  }
  return path;
}

bool is_met(const Feature& feature, const PlainSpace& space, const std::vector<bool>& is_ending) {
  for (std::size_t i = 0; i < space.states.size(); ++i) {
    if (is_ending[i] && feature.kind != Feature::Kind::room) continue;
    if (std::ranges::any_of(feature.ways,
                            [&](const Condition& way) { return holds(way, space.states[i]); })) {
      return true;
    }
  }
  return false;
}

/// The states from which some play never ends.
std::vector<bool> endless_states(const PlainSpace& space, const std::vector<bool>& is_ending) {
  std::vector<bool> is_endless = is_ending;
  is_endless.flip();
  for (std::vector<bool> before; before != is_endless;) {
    before = is_endless;
    for (const PlainSpace::Edge& edge : space.edges) is_endless[edge.from] = false;
    for (const PlainSpace::Edge& edge : space.edges) {
      if (before[edge.to]) is_endless[edge.from] = true;
    }
  }
  return is_endless;
}

}  // namespace

Oracle::Oracle(const World& world) : space(plain_search(world, world.start, 1'000'000).value()) {
  std::vector<bool> won;
  for (const State& state : space.states) {
    const Ending* ending = ending_of(world, state);
    is_ending.push_back(ending != nullptr);
    won.push_back(ending != nullptr && ending->won);
  }
  const std::vector<bool> can_win = space.reaching(won);
  const std::vector<bool> can_end = space.reaching(is_ending);
  const std::vector<bool> is_endless = world.requirement == Requirement::win_or_loss
                                           ? endless_states(space, is_ending)
                                           : std::vector<bool>(won.size(), true);
  std::vector<bool> doomed;
  for (std::size_t i = 0; i < space.states.size(); ++i) {
    doomed.push_back(!is_ending[i] && !can_win[i]);
    is_stuck.push_back(world.requirement == Requirement::ending ? !can_end[i] : doomed[i] && is_endless[i]);
  }
  counts = {space.states.size(),           space.edges.size(), count(won),
            count(is_ending) - count(won), count(is_stuck),    count(doomed)};
  if (const auto win = first(won)) win_path = path_to(world, space, *win);
  if (const auto stuck = first(is_stuck)) shortest_softlock = space.depths[*stuck];
  if (shortest_softlock) verdict = Verdict::softlock;
  if (!win_path) verdict = Verdict::unwinnable;

  const auto room = world.room_variable();
  for (const PlainSpace::Edge& edge : space.edges) {
    if (is_stuck[edge.from] || !is_stuck[edge.to]) continue;
    soonest_fatal.try_emplace(world.actions[edge.action].label, space.depths[edge.from] + 1);
    fatal.emplace(world.actions[edge.action].label,
                  room ? world.domain(*room)[space.states[edge.from][*room]].id : "");
  }
  for (Value lost = 0; room && lost < world.domain(*room).size(); ++lost) {
    std::vector<bool> is_there;
    for (std::size_t i = 0; i < space.states.size(); ++i)
      is_there.push_back(!is_ending[i] && space.states[i][*room] == lost);
    const std::vector<bool> can_return = space.reaching(is_there);
    for (const PlainSpace::Edge& edge : space.edges) {
      if (!can_return[edge.from] || can_return[edge.to] || is_ending[edge.to]) continue;
      no_return_from.emplace(world.actions[edge.action].label,
                             world.domain(*room)[space.states[edge.from][*room]].id);
      no_return_losing.emplace(world.actions[edge.action].label, world.domain(*room)[lost].id);
    }
  }
  for (const Feature& feature : world.features) {
    if (is_met(feature, space, is_ending)) continue;
    ++unmet_features;
    if (feature.kind == Feature::Kind::room) unreachable_rooms.push_back(feature.id);
  }
  std::ranges::sort(unreachable_rooms);
}

}  // namespace clew::testing
