#include "worlds/formats/cave/play/narrator.hpp"

#include <limits>

namespace clew::cave {

void Senses::describe_room() {
  const Site& site = play_.site();
  if (play_.is_carried("BEAR")) play_.tell("TAME_BEAR");
  if (play_.is_dark()) {
    play_.tell("PITCH_DARK");
  } else {
    const bool is_in_full = visits_[play_.location()]++ % visits_per_long_text_ == 0;
    play_.say(is_in_full || site.short_text.empty() ? site.long_text : site.short_text);
  }
  if (play_.is_in("LOC_Y2") && play_.dice && play_.dice->chance(25)) play_.tell("SAYS_PLUGH");
  if (!play_.is_dark()) describe_things();
}

void Senses::describe_things() {
  for (const std::string_view object : play_.lying_at(play_.location())) {
    play_.discover(object);
    if (object != "STEPS") {
      play_.tell_of(object, &Object::descriptions);
    } else if (!play_.is_carried("NUGGET")) {
      play_.tell_of(object, &Object::descriptions, play_.is_home_of(object) ? 0 : 1);
    }
  }
}

void Senses::look_closer() {
  if (apologies_++ < kMostApologies) play_.tell("NO_MORE_DETAIL");
  visits_[play_.location()] = 0;
}

void Senses::be_brief() {
  visits_per_long_text_ = std::numeric_limits<int>::max();
  apologies_ = kMostApologies;
  play_.tell("BRIEF_CONFIRM");
}

void Senses::list_inventory() {
  bool is_empty_handed = true;
  for (const Object& object : play_.database.objects) {
    if (object.id == "BEAR" || !play_.is_carried(object.id)) continue;
    if (std::exchange(is_empty_handed, false)) play_.tell("NOW_HOLDING");
    play_.say(object.inventory);
  }
  if (play_.is_carried("BEAR")) play_.tell("TAME_BEAR");
  if (is_empty_handed) play_.tell("NO_CARRY");
}

void Senses::listen(const std::string& magic_word) {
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

bool Senses::read(std::string_view object) {
  const auto id = play_.find(object);
  if (!id || play_.database.objects[*id].texts.empty() || play_.is_unseen(object)) return false;
  play_.tell_of(object, &Object::texts);
  return true;
}

}  // namespace clew::cave
