#pragma once

// The ids that the game's code knows, and that clew's rules therefore attach to.

#include <array>
#include <string_view>

#include "worlds/formats/cave/database.hpp"
#include "worlds/source/complaints.hpp"
#include "worlds/source/node.hpp"

namespace clew::cave {

struct KnownState {
  std::string_view object;
  std::string_view label;
  std::string_view words;
};

/// Each state that a rule tests or brings about. An object's are together.
inline constexpr auto kKnownStates = std::to_array<KnownState>({
    {"LAMP", "LAMP_DARK", "off"},
    {"LAMP", "LAMP_BRIGHT", "on"},
    {"GRATE", "GRATE_CLOSED", "locked"},
    {"GRATE", "GRATE_OPEN", "open"},
    {"BIRD", "BIRD_UNCAGED", "uncaged"},
    {"BIRD", "BIRD_CAGED", "caged"},
    {"BIRD", "BIRD_FOREST_UNCAGED", "free in the forest"},
    {"DOOR", "DOOR_RUSTED", "rusted shut"},
    {"DOOR", "DOOR_UNRUSTED", "oiled"},
    {"SNAKE", "SNAKE_BLOCKS", "in the way"},
    {"SNAKE", "SNAKE_CHASED", "chased off"},
    {"FISSURE", "UNBRIDGED", "unbridged"},
    {"FISSURE", "BRIDGED", "bridged"},
    {"BOTTLE", "WATER_BOTTLE", "full of water"},
    {"BOTTLE", "EMPTY_BOTTLE", "empty"},
    {"BOTTLE", "OIL_BOTTLE", "full of oil"},
    {"PLANT", "PLANT_THIRSTY", "tiny"},
    {"PLANT", "PLANT_BELLOWING", "half grown"},
    {"PLANT", "PLANT_GROWN", "full grown"},
    {"AXE", "AXE_HERE", "free to take"},
    {"AXE", "AXE_LOST", "beside the bear"},
    {"DRAGON", "DRAGON_BARS", "alive"},
    {"DRAGON", "DRAGON_DEAD", "dead"},
    {"DRAGON", "DRAGON_BLOODLESS", "dead and dry"},
    {"CHASM", "TROLL_BRIDGE", "bridged"},
    {"CHASM", "BRIDGE_WRECKED", "without its bridge"},
    {"TROLL", "TROLL_UNPAID", "waiting for a crossing"},
    {"TROLL", "TROLL_PAIDONCE", "owed a new toll"},
    {"TROLL", "TROLL_GONE", "gone for good"},
    {"BEAR", "UNTAMED_BEAR", "fierce"},
    {"BEAR", "SITTING_BEAR", "fed"},
    {"BEAR", "CONTENTED_BEAR", "unchained"},
    {"BEAR", "BEAR_DEAD", "dead"},
    {"VEND", "VEND_BLOCKS", "against the wall"},
    {"VEND", "VEND_UNBLOCKS", "swung aside"},
    {"URN", "URN_EMPTY", "empty"},
    {"URN", "URN_DARK", "full of oil"},
    {"URN", "URN_LIT", "lit"},
    {"CAVITY", "CAVITY_FULL", "full"},
    {"CAVITY", "CAVITY_EMPTY", "empty"},
    {"RESER", "WATERS_UNPARTED", "unparted"},
    {"RESER", "WATERS_PARTED", "parted"},
    {"VASE", "VASE_WHOLE", "whole"},
    {"VASE", "VASE_DROPPED", "in shards"},
    {"VASE", "VASE_BROKEN", "smashed"},
    {"RUG", "RUG_FLOOR", "free to take"},
    {"RUG", "RUG_DRAGON", "under the dragon"},
    {"RUG", "RUG_HOVER", "hovering"},
    {"CHAIN", "CHAIN_HEAP", "unlocked"},
    {"CHAIN", "CHAINING_BEAR", "on the bear"},
    {"CHAIN", "CHAIN_FIXED", "locked to the wall"},
});

/// Complains of each built-in id that the cave needs and lacks. A small cave may leave out a whole puzzle,
/// but not part of one, and not under another id. One with most of the game's objects needs every id. `root`
/// is the file's tree, and `database` has drawn no error.
void check_built_ins(const Database& database, const Node& root, Complaints& complaints);

}  // namespace clew::cave
