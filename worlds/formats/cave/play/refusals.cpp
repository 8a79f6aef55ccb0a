#include "worlds/formats/cave/play/refusals.hpp"

#include <algorithm>
#include <array>

#include "worlds/formats/cave/play/nouns.hpp"

namespace clew::cave {
namespace {

using MessageKey = std::string_view;

struct StockRefusal {
  std::string_view verb;
  std::string_view object;  ///< If empty, any.
  MessageKey message;       ///< If empty, the verb's own.
};

/// The first that matches is said.
constexpr auto kStockRefusals = std::to_array<StockRefusal>({
    {"ATTACK", "CLAM", "SHELL_IMPERVIOUS"},
    {"ATTACK", "OYSTER", "SHELL_IMPERVIOUS"},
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
    {"EXTINGUISH", "DRAGON", "BEYOND_POWER"},
    {"EXTINGUISH", "VOLCANO", "BEYOND_POWER"},
    {"FEED", "BIRD", "BIRD_PINING"},
    {"FEED", "TROLL", "TROLL_VICES"},
    {"FEED", "", "AM_GAME"},
    {"NOTHING", "", "OK_MAN"},
    {"PART", "", "NOTHING_HAPPENS"},
    {"RUB", "LAMP", ""},
    {"RUB", "", "PECULIAR_NOTHING"},
});

bool is_any_of(std::string_view id, std::initializer_list<std::string_view> ids) {
  return std::ranges::count(ids, id) > 0;
}

MessageKey why_lock_stays(const Playthrough& play, std::string_view object, bool is_locking) {
  if (is_locking && is_any_of(object, {"CLAM", "OYSTER"})) return "HUH_MAN";
  if (object == "OYSTER" && play.is_carried("OYSTER")) return "DROP_OYSTER";
  if (object == "OYSTER") return play.is_carried("TRIDENT") ? "OYSTER_OPENS" : "OYSTER_OPENER";
  if (object == "DOOR") return play.is("DOOR", "DOOR_UNRUSTED") ? "OK_MAN" : "RUSTY_DOOR";
  if (object == "CAGE") return "NO_LOCK";
  return object == "KEYS" ? "CANNOT_UNLOCK" : "";
}

MessageKey where_to_find(const Playthrough& play, std::string_view object, bool is_in_reach) {
  if (play.is_carried(object)) return "ALREADY_CARRYING";
  return is_in_reach ? "YOU_HAVEIT" : "";
}

}  // namespace

std::string_view why_refused(const Playthrough& play, const Dwarves& dwarves, std::string_view verb,
                             std::string_view object) {
  if (verb == "LOCK" || verb == "UNLOCK") return why_lock_stays(play, object, verb == "LOCK");
  if (verb == "FIND" || verb == "INVENTORY")
    return where_to_find(play, object, object_in_reach(play, dwarves, object) == object);
  if (verb == "WAVE") return play.is_carried(object) ? "" : "ARENT_CARRYING";
  if (verb == "POUR") return play.is_carried(object) ? "CANT_POUR" : "";
  if (verb == "CARRY" && is_any_of(object, {"WATER", "OIL"}))
    return play.is_carried("BOTTLE") ? "BOTTLE_FULL" : "NO_CONTAINER";
  if (verb == "CARRY" && object == "PLANT" && play.is("PLANT", "PLANT_THIRSTY")) return "DEEP_ROOTS";
  if (verb == "EAT" &&
      is_any_of(object, {"BIRD", "SNAKE", "CLAM", "OYSTER", "DWARF", "DRAGON", "TROLL", "BEAR", "OGRE"}))
    return "LOST_APPETITE";
  if (verb == "FEED" && object == "DRAGON")
    return play.is("DRAGON", "DRAGON_BARS") ? "NOTHING_EDIBLE" : "RIDICULOUS_ATTEMPT";
  if (verb == "FEED" && object == "DWARF") return play.is_here("FOOD") ? "REALLY_MAD" : "";
  if (verb == "FEED" && object == "OGRE") return play.is_here("FOOD") ? "OGRE_FULL" : "";
  if (verb == "ATTACK" && object == "BEAR") {
    if (play.is("BEAR", "BEAR_DEAD")) return "ALREADY_DEAD";
    return play.is("BEAR", "UNTAMED_BEAR") ? "BEAR_HANDS" : "BEAR_CONFUSED";
  }
  const auto stock = std::ranges::find_if(kStockRefusals, [&](const StockRefusal& refusal) {
    return refusal.verb == verb && (refusal.object.empty() || refusal.object == object);
  });
  return stock == kStockRefusals.end() ? "" : stock->message;
}

std::string_view why_no_way(std::string_view motion) {
  if (is_any_of(motion, {"NORTH", "NE", "EAST", "SE", "SOUTH", "SW", "WEST", "NW", "UP", "DOWN"}))
    return "BAD_DIRECTION";
  if (is_any_of(motion, {"FORWARD", "LEFT", "RIGHT"})) return "UNSURE_FACING";
  if (is_any_of(motion, {"INSIDE", "OUTSIDE"})) return "NO_INOUT_HERE";
  if (is_any_of(motion, {"XYZZY", "PLUGH"})) return "NOTHING_HAPPENS";
  return motion == "CRAWL" ? "WHICH_WAY" : "CANT_APPLY";
}

}  // namespace clew::cave
