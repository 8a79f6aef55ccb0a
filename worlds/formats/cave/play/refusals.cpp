// The keys of the messages for commands that the model has no rule for.

#include <array>

#include "support/text.hpp"
#include "worlds/formats/cave/play/commands.hpp"

namespace clew::cave {
namespace {

using MessageKey = std::string_view;

struct StockRefusal {
  std::string_view verb;
  std::string_view objects;  ///< Separated by spaces. If empty, any.
  MessageKey message;        ///< If empty, the verb's own.
};

/// The first that matches is said.
constexpr auto kStockRefusals = std::to_array<StockRefusal>({
    {"ATTACK", "CLAM OYSTER", "SHELL_IMPERVIOUS"},
    {"ATTACK", "SNAKE", "SNAKE_WARNING"},
    {"ATTACK", "DWARF", "BARE_HANDS_QUERY"},
    {"ATTACK", "TROLL", "ROCKY_TROLL"},
    {"BLAST", "", "REQUIRES_DYNAMITE"},
    {"BREAK", "MIRROR", "TOO_FAR"},
    {"CARRY", "BLOOD", "FEW_DROPS"},
    {"CARRY", "CAVITY", "DOUGHNUT_HOLES"},
    {"CARRY", "SIGN", "HAND_PASSTHROUGH"},
    {"CARRY", "URN", "URN_NOBUDGE"},
    {"CARRY", "", "YOU_JOKING"},
    {"DRINK", "WATER", ""},
    {"DRINK", "", "RIDICULOUS_ATTEMPT"},
    {"EAT", "BIRD SNAKE CLAM OYSTER DWARF DRAGON TROLL BEAR OGRE", "LOST_APPETITE"},
    {"EXTINGUISH", "DRAGON VOLCANO", "BEYOND_POWER"},
    {"FEED", "BIRD", "BIRD_PINING"},
    {"FEED", "TROLL", "TROLL_VICES"},
    {"FEED", "", "AM_GAME"},
    {"NOTHING", "", "OK_MAN"},
    {"PART", "", "NOTHING_HAPPENS"},
    {"RUB", "LAMP", ""},
    {"RUB", "", "PECULIAR_NOTHING"},
});

MessageKey why_lock_stays(const Playthrough& play, std::string_view object, bool is_locking) {
  if (is_locking && is_among(object, {"CLAM", "OYSTER"})) return "HUH_MAN";
  if (object == "OYSTER" && play.is_carried("OYSTER")) return "DROP_OYSTER";
  if (object == "OYSTER") return play.is_carried("TRIDENT") ? "OYSTER_OPENS" : "OYSTER_OPENER";
  if (object == "DOOR") return play.is("DOOR", "DOOR_UNRUSTED") ? "OK_MAN" : "RUSTY_DOOR";
  if (object == "CAGE") return "NO_LOCK";
  return object == "KEYS" ? "CANNOT_UNLOCK" : "";
}

}  // namespace

std::string_view Commands::why_refused(std::string_view verb, std::string_view object) const {
  if (verb == "LOCK" || verb == "UNLOCK") return why_lock_stays(play_, object, verb == "LOCK");
  if (verb == "FIND" || verb == "INVENTORY")
    return play_.is_carried(object)            ? "ALREADY_CARRYING"
           : object_in_reach(object) == object ? "YOU_HAVEIT"
                                               : "";
  if (verb == "WAVE") return play_.is_carried(object) ? "" : "ARENT_CARRYING";
  if (verb == "POUR") return play_.is_carried(object) ? "CANT_POUR" : "";
  if (verb == "CARRY" && is_among(object, {"WATER", "OIL"}))
    return play_.is_carried("BOTTLE") ? "BOTTLE_FULL" : "NO_CONTAINER";
  if (verb == "CARRY" && object == "PLANT" && play_.is("PLANT", "PLANT_THIRSTY")) return "DEEP_ROOTS";
  if (verb == "FEED" && object == "DRAGON")
    return play_.is("DRAGON", "DRAGON_BARS") ? "NOTHING_EDIBLE" : "RIDICULOUS_ATTEMPT";
  if (verb == "FEED" && object == "DWARF") return play_.is_here("FOOD") ? "REALLY_MAD" : "";
  if (verb == "FEED" && object == "OGRE") return play_.is_here("FOOD") ? "OGRE_FULL" : "";
  if (verb == "ATTACK" && object == "BEAR") {
    if (play_.is("BEAR", "BEAR_DEAD")) return "ALREADY_DEAD";
    return play_.is("BEAR", "UNTAMED_BEAR") ? "BEAR_HANDS" : "BEAR_CONFUSED";
  }
  for (const auto& [stock_verb, objects, message] : kStockRefusals) {
    if (stock_verb == verb && (objects.empty() || contains(split(objects, ' '), object))) return message;
  }
  return "";
}

}  // namespace clew::cave
