#include "reports/maps/rooms/state_counts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clew {
namespace {

double ratio(const Count& part, const Count& whole) {
  const auto leading = [](const Count& count) { return std::stod("0." + count.decimal().substr(0, 15)); };
  return leading(part) / leading(whole) *
         std::pow(10.0,
                  static_cast<double>(part.decimal().size()) - static_cast<double>(whole.decimal().size()));
}

}  // namespace

void add_shares(const Scene& scene, const std::vector<Values>& groups, Map& map) {
  if (scene.solution == nullptr) return;
  std::vector<Condition> conditions;
  for (Values rooms : groups) {
    std::ranges::sort(rooms);
    conditions.push_back({{*scene.room, std::move(rooms)}});
  }
  const std::optional<Quotient> quotient = scene.solution->quotient(conditions, false);
  if (!quotient)
    return (void)map.folded.emplace_back("The states are too many to count, so no room is shaded.");
  // A wall map has other uses for these signs.
  const auto marked = [&](const char* sign, const char* words) {
    return map.is_for_wall ? words : fmt::format("{} {}", sign, words);
  };
  for (const Quotient::Part& part : quotient->parts) {
    Map::Node& node = map.nodes[part.group];
    node.states = quotient->group_states[part.group];
    if (part.fate == Fate::won) node.lines.push_back(marked("★", "can be won here"));
    if (part.fate == Fate::lost) node.lines.push_back(marked("†", "can be lost here"));
    if (part.fate != Fate::stuck) continue;
    node.stuck_share = ratio(part.states, *node.states);
    const double percent = 100 * node.stuck_share;
    node.lines.push_back(part.states == *node.states ? "always stuck"
                         : percent < 1               ? "under 1% stuck"
                         : percent > 99              ? "over 99% stuck"
                                                     : fmt::format("{:.0f}% stuck", percent));
  }
}

}  // namespace clew
