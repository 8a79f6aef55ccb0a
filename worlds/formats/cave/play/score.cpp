#include "worlds/formats/cave/play/score.hpp"

#include <algorithm>

namespace clew::cave {
namespace {

constexpr int kPointsForStarting = 2;
constexpr int kPointsForSeeing = 2;
constexpr int kPointsForLife = 10;
constexpr int kPointsForGoingDeep = 25;
constexpr int kPointsForMagazine = 1;
constexpr int kPointsForNotQuitting = 4;
constexpr int kPointsForEndgame = 70;

/// The file lists the easy treasures before the chest, and the hard ones after it.
int worth_of(const Database& database, ObjectId treasure) {
  const auto chest = database.object("CHEST");
  if (!chest || treasure < *chest) return 12;
  return treasure == *chest ? 14 : 16;
}

int points_for_lives(const Database& database) {
  return kPointsForLife * static_cast<int>(database.obituaries.size());
}

void tell_points(Playthrough& play, std::string_view message, int points, int turns) {
  int most = kPointsForStarting + points_for_lives(play.database) + kPointsForGoingDeep + kPointsForMagazine +
             kPointsForNotQuitting + kPointsForEndgame;
  for (const ObjectId object : play.database.objects.ids()) {
    if (play.database.objects[object].is_treasure) most += worth_of(play.database, object);
  }
  play.tell(message, {std::to_string(points), std::to_string(most), std::to_string(turns)});
}

}  // namespace

int score_of(const Playthrough& play, const Conduct& conduct) {
  const Database& database = play.database;
  int points = kPointsForStarting + points_for_lives(database) - kPointsForLife * conduct.deaths -
               conduct.points_forfeited;
  if (conduct.has_gone_deep) points += kPointsForGoingDeep;
  if (play.lies_in("MAGAZINE", "LOC_WITTSEND")) points += kPointsForMagazine;
  for (const ObjectId id : database.objects.ids()) {
    const Object& object = database.objects[id];
    if (!object.is_treasure || play.is_unseen(object.id)) continue;
    const bool is_home = play.lies_in(object.id, "LOC_BUILDING") && play.state_of(object.id) == 0;
    points += is_home ? worth_of(database, id) : kPointsForSeeing;
  }
  return points;
}

void tell_score(Playthrough& play, const Conduct& conduct) {
  tell_points(play, "GARNERED_POINTS", score_of(play, conduct), conduct.turns);
}

void tell_final_score(Playthrough& play, const Conduct& conduct, bool has_quit) {
  const int points = score_of(play, conduct) + (has_quit ? 0 : kPointsForNotQuitting);
  tell_points(play, "TOTAL_SCORE", points, conduct.turns);
  for (const Threshold& rank : play.database.classes) {
    if (rank.message.empty() || rank.threshold < points) continue;
    play.say(rank.message);
    return play.tell("NEXT_HIGHER", {std::to_string(std::int64_t{rank.threshold} + 1 - points)});
  }
  play.tell("OFF_SCALE");
  play.tell("NO_HIGHER");
}

}  // namespace clew::cave
