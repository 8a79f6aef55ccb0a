#include "worlds/formats/cave/play/commands.hpp"

#include <array>

#include "support/text.hpp"

namespace clew::cave {
namespace {

struct StockRefusal {
  std::string_view verb;
  std::string_view objects;  ///< Separated by spaces. If empty, any.
  std::string_view message;  ///< Its key. If empty, the verb's own.
};

/// For commands that the model has no rule for. The first that matches is said.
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

std::string_view why_lock_stays(const Playthrough& play, std::string_view object, bool is_locking) {
  if (is_locking && is_among(object, {"CLAM", "OYSTER"})) return "HUH_MAN";
  if (object == "OYSTER" && play.is_carried("OYSTER")) return "DROP_OYSTER";
  if (object == "OYSTER") return play.is_carried("TRIDENT") ? "OYSTER_OPENS" : "OYSTER_OPENER";
  if (object == "DOOR") return play.is("DOOR", "DOOR_UNRUSTED") ? "OK_MAN" : "RUSTY_DOOR";
  if (object == "CAGE") return "NO_LOCK";
  return object == "KEYS" ? "CANNOT_UNLOCK" : "";
}

}  // namespace

FollowUp Commands::attempt(std::string_view verb, std::string_view object) {
  const bool is_liquid = object == "WATER" || object == "OIL";
  if (verb == "CARRY" && is_liquid) return take_liquid(object);
  if (verb == "DROP" && is_liquid && play_.is_carried(object)) return by_the_rules(verb, "BOTTLE");
  if (verb == "POUR") return pour(object == "BOTTLE" ? play_.liquid_in_bottle() : object);
  if (verb == "THROW") return hurl(object);
  if (verb == "LIGHT" && object == "LAMP") return light_lamp();
  if (verb == "ATTACK" && object == "OGRE") return attack_ogre();
  if (verb == "FLY" && object == "RUG") return fly();
  if (verb == "PART") return by_the_rules(verb, "");
  // The model does not know what has been seen, and lets a vase be broken that has only been felt.
  if (verb == "BREAK" && object == "VASE" && play_.dice && play_.is_unseen(object)) return FollowUp::refuse;
  if (verb == "FEED" && object == "DWARF" && play_.is_here("FOOD")) dwarves_.take_offence();
  return by_the_rules(verb, object);
}

FollowUp Commands::attempt_alone(std::string_view verb) {
  if (verb == "ATTACK") return attack_unnamed(false);
  if (const std::string_view object = object_implied(verb); !object.empty()) return attempt(verb, object);
  if (verb == "LOCK" || verb == "UNLOCK") {
    play_.tell("NOTHING_LOCKED");
  } else if (verb == "FLY") {
    play_.tell(play_.is_here("RUG") ? "RUG_NOTHING2" : "FLAP_ARMS");
  } else if (verb == "GO" || verb == "NOTHING" || verb == "BLAST" || verb == "PART" ||
             play_.case_of(verb, "") != nullptr) {
    return by_the_rules(verb, "");
  } else {
    return FollowUp::ask_what;
  }
  return FollowUp::prompt;
}

FollowUp Commands::by_the_rules(std::string_view verb, std::string_view object) {
  const Case* rule = play_.case_of(verb, object);
  if (rule == nullptr) {
    const std::string_view message = why_refused(verb, object);
    play_.tell(message);
    return message.empty() ? FollowUp::refuse : FollowUp::prompt;
  }
  // The rule's own prose tells of these two, and so they are found.
  const std::string_view conjured = verb == "RUB" ? "AMBER" : verb == "WAVE" ? "JADE" : "";
  const bool was_hidden = play_.is_gone(conjured);
  play_.run(rule);
  if (was_hidden && !play_.is_gone(conjured)) play_.discover(conjured);
  return FollowUp::prompt;
}

FollowUp Commands::take_liquid(std::string_view liquid) {
  if (play_.is_here("BOTTLE") && play_.liquid_in_bottle() == liquid) return by_the_rules("CARRY", "BOTTLE");
  if (play_.is_carried("BOTTLE") && play_.liquid_in_bottle().empty()) return by_the_rules("FILL", "BOTTLE");
  return by_the_rules("CARRY", liquid);
}

FollowUp Commands::pour(std::string_view object) {
  if (object.empty()) return FollowUp::ask_what;
  if (object != play_.liquid_in_bottle() || !play_.is_carried(object)) return by_the_rules("POUR", object);
  const std::size_t height = play_.state_of("PLANT");
  const FollowUp follow_up = by_the_rules("POUR", "BOTTLE");
  return play_.state_of("PLANT") != height ? FollowUp::pass_time : follow_up;
}

FollowUp Commands::hurl(std::string_view object) {
  if (!play_.is_carried(object)) return FollowUp::refuse;
  if (object == "AXE" && dwarves_.count_here() > 0) {
    dwarves_.face_axe();
    return FollowUp::pass_time;
  }
  if (play_.case_of("THROW", object) == nullptr)
    return object == "AXE" ? attack_unnamed(true) : attempt("DROP", object);
  const FollowUp follow_up = by_the_rules("THROW", object);
  if (object != "AXE") return follow_up;
  if (!play_.is("AXE", "AXE_LOST")) return FollowUp::pass_time;
  play_.list_first("BEAR");
  return follow_up;
}

FollowUp Commands::light_lamp() {
  if (clocks_.is_lamp_spent()) {
    play_.tell("LAMP_OUT");
    return FollowUp::prompt;
  }
  const bool was_dark = play_.is_dark();
  const FollowUp follow_up = by_the_rules("LIGHT", "LAMP");
  return was_dark ? FollowUp::redescribe : follow_up;
}

FollowUp Commands::attack_ogre() {
  const Case* rule = play_.case_of("ATTACK", "OGRE");
  if (rule == nullptr) return FollowUp::refuse;
  // Release 1.7 has a knife thrown even when no dwarf is left alive to throw it.
  const std::size_t throwers = dwarves_.count_here();
  const bool flees = !play_.dice || throwers > 0 || dwarves_.are_all_dead();
  play_.run(rule, flees ? 0 : rule->outcomes.size() - 1);
  if (throwers > 0) dwarves_.flee();
  if (throwers > 1) {
    std::erase(play_.said, play_.database.message("OGRE_PANIC2"));
    play_.tell("OGRE_PANIC1");
  }
  return FollowUp::prompt;
}

FollowUp Commands::attack_unnamed(bool is_throw) {
  const std::vector<std::string_view> victims = likely_victims(is_throw);
  if (!victims.empty()) return victims.size() == 1 ? attempt("ATTACK", victims.front()) : FollowUp::ask_what;
  play_.tell("NO_TARGET");
  return FollowUp::prompt;
}

FollowUp Commands::fly() {
  if (!play_.is("RUG", "RUG_HOVER")) return by_the_rules("FLY", "RUG");
  play_.trail.leave(play_.location());
  by_the_rules("FLY", "RUG");
  return FollowUp::pass_time;
}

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
