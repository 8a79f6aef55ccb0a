#include "worlds/formats/cave/play/nouns.hpp"

namespace clew::cave {
namespace {

using Nouns = std::vector<std::string_view>;

Nouns those_that_apply(std::initializer_list<std::pair<std::string_view, bool>> candidates) {
  Nouns nouns;
  for (const auto& [noun, applies] : candidates) {
    if (applies) nouns.push_back(noun);
  }
  return nouns;
}

std::string_view only_noun(const Nouns& nouns) { return nouns.size() == 1 ? nouns.front() : ""; }

std::string_view first_noun_here(const Playthrough& play, const Nouns& nouns) {
  for (const std::string_view noun : nouns) {
    if (play.is_here(noun)) return noun;
  }
  return "";
}

Nouns legible_things(const Playthrough& play) {
  Nouns nouns;
  for (const Object& object : play.database.objects) {
    if (!object.texts.empty() && play.is_here(object.id) && !play.is_unseen(object.id))
      nouns.emplace_back(object.id);
  }
  return nouns;
}

}  // namespace

std::string_view object_in_reach(const Playthrough& play, const Dwarves& dwarves, std::string_view named) {
  if (play.is_here(named) || named == play.liquid_here()) return named;
  if (named == play.liquid_in_bottle() && play.is_here("BOTTLE")) return named;
  if (named == "DWARF" && dwarves.count_here() > 0) return named;
  if (named == "OIL" && play.is_here("URN") && !play.is("URN", "URN_EMPTY")) return "URN";
  if (named == "PLANT" && play.is_at("PLANT2") && play.state_of("PLANT2") != 0) return "PLANT2";
  if (named == "ROD" && play.is_here("ROD2")) return "ROD2";
  return "";
}

std::string_view object_implied(const Playthrough& play, const Dwarves& dwarves, const Clocks& clocks,
                                std::string_view verb) {
  const auto is_here_as = [&](std::string_view object, std::string_view state) {
    return play.is_here(object) && play.is(object, state);
  };
  if (verb == "CARRY") return dwarves.count_here() > 0 ? "" : only_noun(play.lying_at(play.location()));
  if (verb == "LOCK" || verb == "UNLOCK")
    return first_noun_here(play, {"CHAIN", "GRATE", "DOOR", "OYSTER", "CLAM"});
  if (verb == "LIGHT") {
    return only_noun(those_that_apply({{"LAMP", is_here_as("LAMP", "LAMP_DARK") && !clocks.is_lamp_spent()},
                                       {"URN", is_here_as("URN", "URN_DARK")}}));
  }
  if (verb == "EXTINGUISH") {
    if (is_here_as("URN", "URN_LIT")) return "URN";
    return is_here_as("LAMP", "LAMP_BRIGHT") ? "LAMP" : "";
  }
  if (verb == "POUR") return play.liquid_in_bottle();
  if (verb == "EAT") return first_noun_here(play, {"FOOD"});
  if (verb == "DRINK") return object_in_reach(play, dwarves, "WATER");
  if (verb == "FILL") return first_noun_here(play, {"BOTTLE"});
  if (verb == "READ") return play.is_dark() ? "" : only_noun(legible_things(play));
  if (verb == "FLY") return is_here_as("RUG", "RUG_HOVER") ? "RUG" : "";
  return "";
}

Nouns likely_victims(const Playthrough& play, const Dwarves& dwarves, bool is_throw) {
  Nouns enemies = those_that_apply({{"DWARF", dwarves.count_here() > 0},
                                    {"SNAKE", play.is_here("SNAKE")},
                                    {"DRAGON", play.is_at("DRAGON") && play.is("DRAGON", "DRAGON_BARS")},
                                    {"TROLL", play.is_at("TROLL")},
                                    {"OGRE", play.is_at("OGRE")},
                                    {"BEAR", play.is_here("BEAR") && play.is("BEAR", "UNTAMED_BEAR")}});
  if (!enemies.empty()) return enemies;
  return those_that_apply({{"BIRD", !is_throw && play.is_here("BIRD")},
                           {"VEND", !is_throw && play.is_here("VEND")},
                           {"CLAM", play.is_here("CLAM") || play.is_here("OYSTER")}});
}

}  // namespace clew::cave
