// What the words of a line mean here, and which object a command is about.

#include "support/text.hpp"
#include "worlds/formats/cave/play/commands.hpp"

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
  const auto found = std::ranges::find_if(nouns, [&](std::string_view noun) { return play.is_here(noun); });
  return found != nouns.end() ? *found : "";
}

Nouns legible_things(const Playthrough& play) {
  Nouns nouns;
  for (const Object& object : play.database.objects) {
    if (!object.texts.empty() && play.is_here(object.id) && !play.is_unseen(object.id))
      nouns.emplace_back(object.id);
  }
  return nouns;
}

std::string_view motion_to_grate(const Playthrough& play) {
  if (is_among(play.site().id, {"LOC_START", "LOC_VALLEY", "LOC_SLIT"})) return "DEPRESSION";
  if (is_among(play.site().id,
               {"LOC_COBBLE", "LOC_DEBRIS", "LOC_AWKWARD", "LOC_BIRD", "LOC_BIRDCHAMBER", "LOC_PITTOP"}))
    return "ENTRANCE";
  return "ENTER";
}

}  // namespace

std::string_view Commands::object_in_reach(std::string_view named) const {
  if (play_.is_here(named) || named == play_.liquid_here()) return named;
  if (named == play_.liquid_in_bottle() && play_.is_here("BOTTLE")) return named;
  if (named == "DWARF" && dwarves_.count_here() > 0) return named;
  if (named == "OIL" && play_.is_here("URN") && !play_.is("URN", "URN_EMPTY")) return "URN";
  if (named == "PLANT" && play_.is_at("PLANT2") && play_.state_of("PLANT2") != 0) return "PLANT2";
  if (named == "ROD" && play_.is_here("ROD2")) return "ROD2";
  return "";
}

std::string_view Commands::object_implied(std::string_view verb) const {
  if (verb == "CARRY") return dwarves_.count_here() > 0 ? "" : only_noun(play_.lying_at(play_.location()));
  if (verb == "LOCK" || verb == "UNLOCK")
    return first_noun_here(play_, {"CHAIN", "GRATE", "DOOR", "OYSTER", "CLAM"});
  if (verb == "LIGHT") {
    return only_noun(
        those_that_apply({{"LAMP", play_.is_here_as("LAMP", "LAMP_DARK") && !clocks_.is_lamp_spent()},
                          {"URN", play_.is_here_as("URN", "URN_DARK")}}));
  }
  if (verb == "EXTINGUISH") {
    if (play_.is_here_as("URN", "URN_LIT")) return "URN";
    return play_.is_here_as("LAMP", "LAMP_BRIGHT") ? "LAMP" : "";
  }
  if (verb == "POUR") return play_.liquid_in_bottle();
  if (verb == "EAT") return first_noun_here(play_, {"FOOD"});
  if (verb == "DRINK") return object_in_reach("WATER");
  if (verb == "FILL") return first_noun_here(play_, {"BOTTLE"});
  if (verb == "READ") return play_.is_dark() ? "" : only_noun(legible_things(play_));
  if (verb == "FLY") return play_.is_here_as("RUG", "RUG_HOVER") ? "RUG" : "";
  return "";
}

Nouns Commands::likely_victims(bool is_throw) const {
  Nouns enemies = those_that_apply({{"DWARF", dwarves_.count_here() > 0},
                                    {"SNAKE", play_.is_here("SNAKE")},
                                    {"DRAGON", play_.is_at("DRAGON") && play_.is("DRAGON", "DRAGON_BARS")},
                                    {"TROLL", play_.is_at("TROLL")},
                                    {"OGRE", play_.is_at("OGRE")},
                                    {"BEAR", play_.is_here_as("BEAR", "UNTAMED_BEAR")}});
  if (!enemies.empty()) return enemies;
  return those_that_apply({{"BIRD", !is_throw && play_.is_here("BIRD")},
                           {"VEND", !is_throw && play_.is_here("VEND")},
                           {"CLAM", play_.is_here("CLAM") || play_.is_here("OYSTER")}});
}

std::optional<TwoWords> read_two_words(const Playthrough& play, const Vocabulary& vocabulary,
                                       std::string_view line) {
  using Kind = TypedWord::Kind;
  const std::vector<std::string> words = split(line, ' ');
  if (words.empty()) return TwoWords{TypedWord{Kind::motion}};
  if (words.size() > 2) return std::nullopt;
  const TypedWord first = vocabulary.look_up(words.front());
  const TypedWord second = words.size() == 2 ? vocabulary.look_up(words.back()) : TypedWord();
  if (first.kind != Kind::object) return TwoWords{first, second};
  if (second.kind == Kind::verb) return TwoWords{second, first};
  if (first.id == "GRATE")
    return TwoWords{TypedWord{Kind::motion, motion_to_grate(play), first.text}, second};
  const bool can_be_wetted = second.is(Kind::object, "PLANT") || second.is(Kind::object, "DOOR");
  if ((first.id == "WATER" || first.id == "OIL") && can_be_wetted && play.is_at(second.id))
    return TwoWords{TypedWord{Kind::verb, "POUR", "pour"}, first};
  if (first.id == "CAGE" && second.is(Kind::object, "BIRD") && play.is_here("CAGE") && play.is_here("BIRD"))
    return TwoWords{TypedWord{Kind::verb, "CARRY", first.text}, second};
  return TwoWords{first, second};
}

}  // namespace clew::cave
