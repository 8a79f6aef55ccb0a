#include "worlds/formats/cave/play/commands.hpp"
#include "worlds/model/interpreter.hpp"

namespace clew::cave {
namespace {

/// A row that leads straight there, or else the last that does through a forced room. Its motion may well be
/// caught by an earlier row, and lead elsewhere.
std::optional<MotionId> motion_back_to(const Playthrough& play, LocationId goal) {
  const auto leads_there = [&](const Row& row) {
    return row.then == Row::Then::go && row.destination == goal;
  };
  std::optional<MotionId> roundabout;
  for (const Row& row : play.site().travel) {
    if (row.then != Row::Then::go || row.motions.empty()) continue;
    if (leads_there(row)) return row.motions.front();
    const Site& next = play.database.sites[row.destination];
    if (next.is_forced() && leads_there(next.travel.front())) roundabout = row.motions.back();
  }
  return roundabout;
}

std::optional<MotionId> retrace(Playthrough& play) {
  const Playthrough::Trail trail = play.trail;
  const LocationId goal = play.database.sites[trail.last].is_forced() ? trail.before_last : trail.last;
  const bool is_lost = play.site().bars_back || goal == play.location();
  const std::optional<MotionId> motion = is_lost ? std::nullopt : motion_back_to(play, goal);
  if (!motion) play.tell(play.site().bars_back ? "TWIST_TURN" : is_lost ? "FORGOT_PATH" : "NOT_CONNECTED");
  return motion;
}

std::string_view why_no_way(std::string_view motion) {
  if (is_among(motion, {"NORTH", "NE", "EAST", "SE", "SOUTH", "SW", "WEST", "NW", "UP", "DOWN"}))
    return "BAD_DIRECTION";
  if (is_among(motion, {"FORWARD", "LEFT", "RIGHT"})) return "UNSURE_FACING";
  if (is_among(motion, {"INSIDE", "OUTSIDE"})) return "NO_INOUT_HERE";
  if (is_among(motion, {"XYZZY", "PLUGH"})) return "NOTHING_HAPPENS";
  return motion == "CRAWL" ? "WHICH_WAY" : "CANT_APPLY";
}

/// The journeys of a case are the leaves of one tree of rolls, so each roll narrows them down.
std::size_t journey_rolled(const std::vector<Journey>& journeys, Dice& dice) {
  std::vector<std::size_t> left;
  for (std::size_t i = 0; i < journeys.size(); ++i) {
    if (!journeys[i].falls) left.push_back(i);
  }
  for (std::size_t roll = 0; !left.empty() && roll < journeys[left.front()].rolls.size(); ++roll) {
    const bool passed = dice.chance(journeys[left.front()].rolls[roll].percent);
    std::erase_if(left, [&](std::size_t i) { return journeys[i].rolls[roll].passed != passed; });
  }
  return left.empty() ? 0 : left.front();
}

std::size_t first_journey_with_effect(const Playthrough& play, const std::vector<Journey>& journeys,
                                      const Case& taken) {
  for (std::size_t i = 0; i < journeys.size(); ++i) {
    if (!journeys[i].falls && state_after(play.world, taken.outcomes[i], play.state) != play.state) return i;
  }
  return 0;
}

void travel_by(Playthrough& play, const Dwarves& dwarves, ActionId id) {
  const Action& action = play.world.actions[id];
  const Case* taken = case_taken(action, play.state);
  if (taken == nullptr) return;
  const auto& journeys = play.game.journeys.at(id)[static_cast<std::size_t>(taken - action.cases.data())];
  const std::size_t chosen =
      play.dice ? journey_rolled(journeys, *play.dice) : first_journey_with_effect(play, journeys, *taken);
  const State after = state_after(play.world, taken->outcomes[chosen], play.state);
  const std::vector<LocationId>& via = journeys[chosen].via;
  if (via.empty() && dwarves.block(play.layout.sites[after[play.layout.room]]))
    return play.tell("DWARF_BLOCK");
  if (!via.empty() && play.is_carried("BEAR")) play.tell("TAME_BEAR");
  play.run(taken, chosen);
  for (const LocationId forced : via) play.trail.leave(forced);
}

}  // namespace

bool Commands::walk(std::string_view motion) {
  const std::optional<MotionId> id = motion == "BACK" ? retrace(play_) : play_.database.motions.find(motion);
  play_.trail.leave(play_.location());
  const auto action = id ? play_.game.travel.find({play_.location(), *id}) : play_.game.travel.end();
  if (action == play_.game.travel.end()) {
    if (motion != "BACK") play_.tell(why_no_way(motion));
    return false;
  }
  travel_by(play_, dwarves_, action->second);
  return true;
}

}  // namespace clew::cave
