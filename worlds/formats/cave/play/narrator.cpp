#include "worlds/formats/cave/play/narrator.hpp"

#include <limits>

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
  const auto chest = database.objects.find("CHEST");
  if (!chest || treasure < *chest) return 12;
  return treasure == *chest ? 14 : 16;
}

}  // namespace

void Narrator::describe_room() {
  const Site& site = play_.site();
  if (play_.is_carried("BEAR")) play_.tell("TAME_BEAR");
  if (play_.is_dark()) {
    play_.tell("PITCH_DARK");
  } else {
    const bool is_in_full = visits_[play_.location()]++ % visits_per_long_text_ == 0;
    play_.say(is_in_full || site.short_text.empty() ? site.long_text : site.short_text);
  }
  if (play_.is_in("LOC_Y2") && play_.dice && play_.dice->chance(25)) play_.tell("SAYS_PLUGH");
  if (play_.is_dark()) return;
  for (const std::string_view object : play_.lying_at(play_.location())) {
    play_.discover(object);
    if (object != "STEPS") {
      play_.tell_of(object, &Object::descriptions);
    } else if (!play_.is_carried("NUGGET")) {
      play_.tell_of(object, &Object::descriptions, play_.is_home_of(object) ? 0 : 1);
    }
  }
}

void Narrator::look_closer() {
  if (apologies_++ < kMostApologies) play_.tell("NO_MORE_DETAIL");
  visits_[play_.location()] = 0;
}

void Narrator::be_brief() {
  visits_per_long_text_ = std::numeric_limits<int>::max();
  apologies_ = kMostApologies;
  play_.tell("BRIEF_CONFIRM");
}

void Narrator::list_inventory() {
  bool is_empty_handed = true;
  for (const Object& object : play_.database.objects) {
    if (object.id == "BEAR" || !play_.is_carried(object.id)) continue;
    if (std::exchange(is_empty_handed, false)) play_.tell("NOW_HOLDING");
    play_.say(object.inventory);
  }
  if (play_.is_carried("BEAR")) play_.tell("TAME_BEAR");
  if (is_empty_handed) play_.tell("NO_CARRY");
}

void Narrator::listen(const std::string& magic_word) {
  if (!play_.site().sound.empty()) return play_.tell(play_.site().sound);
  for (const Object& object : play_.database.objects) {
    if (object.sounds.empty() || object.sounds.front().empty()) continue;
    if (!play_.is_here(object.id) || play_.is_unseen(object.id)) continue;
    // The bird has a second list of sounds, for one who has drunk the dragon's blood.
    const bool is_understood = object.id == "BIRD" && play_.is("DRAGON", "DRAGON_BLOODLESS");
    const std::size_t sound = play_.state_of(object.id) + (is_understood ? object.states.size() : 0);
    return play_.tell_of(object.id, &Object::sounds, sound, {magic_word});
  }
  play_.tell("ALL_SILENT");
}

bool Narrator::read(std::string_view object) {
  if (play_.database.objects.named(object).texts.empty() || play_.is_unseen(object)) return false;
  play_.tell_of(object, &Object::texts);
  return true;
}

int Narrator::score() const {
  const Database& database = play_.database;
  const int lives = static_cast<int>(database.obituaries.size()) - play_.deaths;
  int points = kPointsForStarting + kPointsForLife * lives - play_.points_forfeited;
  if (dwarves_.are_awake()) points += kPointsForGoingDeep;
  if (play_.lies_in("MAGAZINE", "LOC_WITTSEND")) points += kPointsForMagazine;
  for (const ObjectId id : database.objects.ids()) {
    const Object& object = database.objects[id];
    if (!object.is_treasure || play_.is_unseen(object.id)) continue;
    const bool is_home = play_.lies_in(object.id, "LOC_BUILDING") && play_.state_of(object.id) == 0;
    points += is_home ? worth_of(database, id) : kPointsForSeeing;
  }
  return points;
}

void Narrator::tell_points(std::string_view message, int points) {
  int most = kPointsForStarting + kPointsForLife * static_cast<int>(play_.database.obituaries.size()) +
             kPointsForGoingDeep + kPointsForMagazine + kPointsForNotQuitting + kPointsForEndgame;
  for (const ObjectId object : play_.database.objects.ids()) {
    if (play_.database.objects[object].is_treasure) most += worth_of(play_.database, object);
  }
  play_.tell(message, {std::to_string(points), std::to_string(most), std::to_string(play_.turns)});
}

void Narrator::tell_final_score(bool has_quit) {
  const int points = score() + (has_quit ? 0 : kPointsForNotQuitting);
  tell_points("TOTAL_SCORE", points);
  for (const Threshold& rank : play_.database.classes) {
    if (rank.message.empty() || rank.threshold < points) continue;
    play_.say(rank.message);
    return play_.tell("NEXT_HIGHER", {std::to_string(std::int64_t{rank.threshold} + 1 - points)});
  }
  play_.tell("OFF_SCALE");
  play_.tell("NO_HIGHER");
}

}  // namespace clew::cave
