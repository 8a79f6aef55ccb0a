#include "worlds/formats/cave/play/commands.hpp"

#include "worlds/formats/cave/play/nouns.hpp"
#include "worlds/formats/cave/play/refusals.hpp"

namespace clew::cave {

Sequel Deeds::attempt(std::string_view verb, std::string_view object) {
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
  if (verb == "BREAK" && object == "VASE" && play_.dice && play_.is_unseen(object)) return Sequel::refuse;
  if (verb == "FEED" && object == "DWARF" && play_.is_here("FOOD")) dwarves_.take_offence();
  return by_the_rules(verb, object);
}

Sequel Deeds::attempt_alone(std::string_view verb) {
  if (verb == "ATTACK") return attack_unnamed(false);
  if (const std::string_view object = object_implied(play_, dwarves_, clocks_, verb); !object.empty())
    return attempt(verb, object);
  if (verb == "LOCK" || verb == "UNLOCK") {
    play_.tell("NOTHING_LOCKED");
  } else if (verb == "FLY") {
    play_.tell(play_.is_here("RUG") ? "RUG_NOTHING2" : "FLAP_ARMS");
  } else if (verb == "GO" || verb == "NOTHING" || verb == "BLAST" || verb == "PART" ||
             play_.case_of(verb, "") != nullptr) {
    return by_the_rules(verb, "");
  } else {
    return Sequel::ask_what;
  }
  return Sequel::prompt;
}

Sequel Deeds::by_the_rules(std::string_view verb, std::string_view object) {
  const Case* rule = play_.case_of(verb, object);
  if (rule == nullptr) {
    const std::string_view message = why_refused(play_, dwarves_, verb, object);
    play_.tell(message);
    return message.empty() ? Sequel::refuse : Sequel::prompt;
  }
  // The rule's own prose tells of these two, and so they are found.
  const std::string_view conjured = verb == "RUB" ? "AMBER" : verb == "WAVE" ? "JADE" : "";
  const bool was_hidden = play_.is_gone(conjured);
  play_.run(rule->outcomes.front());
  if (was_hidden && !play_.is_gone(conjured)) play_.discover(conjured);
  return Sequel::prompt;
}

Sequel Deeds::take_liquid(std::string_view liquid) {
  if (play_.is_here("BOTTLE") && play_.liquid_in_bottle() == liquid) return by_the_rules("CARRY", "BOTTLE");
  if (play_.is_carried("BOTTLE") && play_.liquid_in_bottle().empty()) return by_the_rules("FILL", "BOTTLE");
  return by_the_rules("CARRY", liquid);
}

Sequel Deeds::pour(std::string_view object) {
  if (object.empty()) return Sequel::ask_what;
  if (object != play_.liquid_in_bottle() || !play_.is_carried(object)) return by_the_rules("POUR", object);
  const std::size_t height = play_.state_of("PLANT");
  const Sequel sequel = by_the_rules("POUR", "BOTTLE");
  return play_.state_of("PLANT") != height ? Sequel::pass_time : sequel;
}

Sequel Deeds::hurl(std::string_view object) {
  if (!play_.is_carried(object)) return Sequel::refuse;
  if (object == "AXE" && dwarves_.count_here() > 0) {
    dwarves_.face_axe();
    return Sequel::pass_time;
  }
  if (play_.case_of("THROW", object) == nullptr)
    return object == "AXE" ? attack_unnamed(true) : attempt("DROP", object);
  const Sequel sequel = by_the_rules("THROW", object);
  if (object != "AXE") return sequel;
  if (!play_.is("AXE", "AXE_LOST")) return Sequel::pass_time;
  play_.list_first("BEAR");
  return sequel;
}

Sequel Deeds::light_lamp() {
  if (clocks_.is_lamp_spent()) {
    play_.tell("LAMP_OUT");
    return Sequel::prompt;
  }
  const bool was_dark = play_.is_dark();
  const Sequel sequel = by_the_rules("LIGHT", "LAMP");
  return was_dark ? Sequel::redescribe : sequel;
}

Sequel Deeds::attack_ogre() {
  const Case* rule = play_.case_of("ATTACK", "OGRE");
  if (rule == nullptr) return Sequel::refuse;
  // Release 1.7 has a knife thrown even when no dwarf is left alive to throw it.
  const std::size_t throwers = dwarves_.count_here();
  const bool flees = !play_.dice || throwers > 0 || dwarves_.are_all_dead();
  play_.run(flees ? rule->outcomes.front() : rule->outcomes.back());
  if (throwers > 0) dwarves_.flee();
  if (throwers > 1) {
    std::erase(play_.said, play_.database.message("OGRE_PANIC2"));
    play_.tell("OGRE_PANIC1");
  }
  return Sequel::prompt;
}

Sequel Deeds::attack_unnamed(bool is_throw) {
  const std::vector<std::string_view> victims = likely_victims(play_, dwarves_, is_throw);
  if (!victims.empty()) return victims.size() == 1 ? attempt("ATTACK", victims.front()) : Sequel::ask_what;
  play_.tell("NO_TARGET");
  return Sequel::prompt;
}

Sequel Deeds::fly() {
  if (!play_.is("RUG", "RUG_HOVER")) return by_the_rules("FLY", "RUG");
  play_.trail.leave(play_.location());
  by_the_rules("FLY", "RUG");
  return Sequel::pass_time;
}

}  // namespace clew::cave
