#include "worlds/formats/cave/play/dwarves.hpp"

namespace clew::cave {
namespace {

constexpr std::array kDwarfHomes{"LOC_KINGHALL", "LOC_WESTBANK", "LOC_Y2", "LOC_ALIKE3", "LOC_COMPLEX"};
constexpr std::size_t kMostWaysWeighed = 19;

}  // namespace

Dwarves::Dwarves(Playthrough& play)
    : play_(play), pirate_{play.database.location(play.database.pirate_den())} {
  const std::vector<LocationId>& homes = play.database.dwarf_homes;
  for (std::size_t i = 0; i < dwarves_.size(); ++i)
    dwarves_[i].place = i < homes.size() ? homes[i] : play.database.location(kDwarfHomes[i]);
  if (homes.size() > dwarves_.size()) pirate_.place = homes[dwarves_.size()];
}

bool Dwarves::take_turn() {
  if (play_.site().bars_pirate) return false;
  if (temper_ == kAsleep) {
    if (play_.is_deep()) temper_ = kLurking;
    return false;
  }
  if (!play_.dice) return false;
  if (temper_ == kLurking) {
    maybe_show_themselves();
    return false;
  }
  std::size_t present = 0;
  std::size_t thrown = 0;
  std::size_t hits = 0;
  for (Walker& dwarf : dwarves_) {
    if (!walk(dwarf)) continue;
    ++present;
    if (dwarf.came_from != dwarf.place) continue;
    ++thrown;
    knives_ = dwarf.place;
    if (play_.dice->below(1000) < 95 * (temper_ - kRoaming)) ++hits;
  }
  if (walk(pirate_)) meet_pirate();
  if (present > 0) play_.tell(present == 1 ? "DWARF_SINGLE" : "DWARF_PACK", {std::to_string(present)});
  if (thrown > 0) temper_ = std::max(temper_, kThrowing);
  if (thrown == 1) {
    play_.tell("KNIFE_THROWN");
    play_.tell(hits > 0 ? "GETS_YOU" : "MISSES_YOU");
  } else if (thrown > 1) {
    play_.tell("THROWN_KNIVES", {std::to_string(thrown)});
    play_.tell(hits == 0 ? "NONE_HIT" : hits == 1 ? "ONE_HIT" : "MULTIPLE_HITS", {std::to_string(hits)});
  }
  return hits > 0;
}

void Dwarves::maybe_show_themselves() {
  Dice& dice = *play_.dice;
  if (!play_.is_deep()) return;
  if (dice.chance(95) && (!play_.site().bars_back || dice.chance(85))) return;
  temper_ = kRoaming;
  for (int cull = 0; cull < 2; ++cull) {
    Walker& dwarf = dwarves_[dice.below(dwarves_.size())];
    if (dice.chance(50)) dwarf.place = kLimbo;
  }
  for (Walker& dwarf : dwarves_) {
    if (dwarf.place == play_.location()) dwarf.place = play_.database.location("LOC_NUGGET");
    dwarf.came_from = dwarf.place;
  }
  play_.tell("DWARF_RAN");
  play_.put("AXE", play_.location());
}

bool Dwarves::walk(Walker& walker) {
  if (walker.place == kLimbo) return false;
  const Database& database = play_.database;
  std::vector<LocationId> ways;
  for (const Row& row : database.sites[walker.place].travel) {
    if (row.then != Row::Then::go || row.when == Row::When::no_dwarves) continue;
    const LocationId to = row.destination;
    const Site& site = database.sites[to];
    if (!site.is_deep || site.is_forced() || (&walker == &pirate_ && site.bars_pirate)) continue;
    // Only neighbouring rows count as one way, so a room that is listed again later is the likelier.
    if (to == walker.place || to == walker.came_from || (!ways.empty() && to == ways.back())) continue;
    if (ways.size() < kMostWaysWeighed) ways.push_back(to);
  }
  if (ways.empty()) ways.push_back(walker.came_from);
  walker.came_from = std::exchange(walker.place, ways[play_.dice->below(ways.size())]);
  const LocationId player = play_.location();
  walker.is_following =
      (walker.is_following && play_.is_deep()) || walker.place == player || walker.came_from == player;
  if (walker.is_following) walker.place = player;
  return walker.is_following;
}

void Dwarves::meet_pirate() {
  const LocationId lair = play_.database.location(play_.database.pirate_den());
  if (play_.location() == lair || !play_.is_unseen("CHEST")) return;
  const bool spares_pyramid = play_.is_home_of("PYRAMID") || play_.is_home_of("EMERALD");
  std::vector<std::string_view> in_sight;
  bool robs = false;
  for (const Object& object : play_.database.objects) {
    if (!object.is_treasure || !play_.is_here(object.id)) continue;
    if (object.id == "PYRAMID" && spares_pyramid) continue;
    in_sight.push_back(object.id);
    robs = robs || play_.is_carried(object.id);
  }
  // Else a player who had brought all the rest home could never find the chest.
  const bool is_spotted = play_.left_to_find() == 1 && in_sight.empty() && play_.is_gone("CHEST") &&
                          play_.is_here_as("LAMP", "LAMP_BRIGHT");
  if (!robs && !is_spotted) {
    if (pirate_.came_from != pirate_.place && play_.dice->chance(20)) play_.tell("PIRATE_RUSTLES");
    return;
  }
  play_.tell(robs ? "PIRATE_POUNCES" : "PIRATE_SPOTTED");
  play_.put("CHEST", lair);
  play_.put("MESSAG", play_.database.location("LOC_DEADEND13"));
  play_.state[play_.layout.chest_hidden] = 1;
  pirate_ = {lair, lair};
  for (const std::string_view treasure : in_sight) {
    if (play_.is_carried(treasure) || play_.is_loose(treasure)) play_.put(treasure, lair);
  }
}

bool Dwarves::are_all_dead() const {
  return temper_ >= kRoaming &&
         std::ranges::all_of(dwarves_, [](const Walker& dwarf) { return dwarf.place == kLimbo; });
}

std::size_t Dwarves::count_here() const {
  if (temper_ < kRoaming) return 0;
  return static_cast<std::size_t>(std::ranges::count(dwarves_, play_.location(), &Walker::place));
}

bool Dwarves::block(LocationId destination) const {
  if (destination == play_.location() || play_.site().bars_pirate) return false;
  return std::ranges::any_of(
      dwarves_, [&](const Walker& dwarf) { return dwarf.is_following && dwarf.came_from == destination; });
}

void Dwarves::face_axe() {
  play_.put("AXE", play_.location());
  if (play_.dice->below(7) < temper_) return play_.tell("DWARF_DODGES");
  *std::ranges::find(dwarves_, play_.location(), &Walker::place) = {};
  play_.tell(std::exchange(has_lost_one_, true) ? "KILLED_DWARF" : "DWARF_SMOKE");
}

void Dwarves::flee() {
  for (Walker& dwarf : dwarves_) {
    if (dwarf.place == play_.location()) dwarf = {play_.database.location("LOC_LONGWEST"), dwarf.came_from};
  }
}

void Dwarves::forget_distant_knives() {
  if (knives_ != play_.location()) knives_.reset();
}

}  // namespace clew::cave
