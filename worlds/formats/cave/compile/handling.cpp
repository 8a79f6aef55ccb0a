// Taking, dropping and throwing.

#include "worlds/formats/cave/compile/rule_builder.hpp"

namespace clew::cave {

Clauses Compiler::catching_the_bird() {
  const When uncaged = is("BIRD", "BIRD_UNCAGED");
  const Steps caught = become("BIRD", "BIRD_CAGED") + pick_up("BIRD") + speak("OK_MAN");
  return {{is("BIRD", "BIRD_FOREST_UNCAGED"), remove("BIRD") + speak("BIRD_CRAP")},
          {uncaged & carried("CAGE") & carried("ROD"), speak("BIRD_EVADES")},
          {carried("CAGE"), caught},
          {uncaged, speak("CANNOT_CARRY")},
          {is("BIRD", "BIRD_CAGED"), pick_up("CAGE") + caught}};
}

Clauses Compiler::taking(const std::string& id) {
  const When is_loose = loose(id);
  const Steps taken = pick_up(id) + speak("OK_MAN");
  Clauses clauses{{carried(id), refuse("CARRY")},
                  {is_loose & has(layout.held, kMostHeld), speak("CARRY_LIMIT")}};
  if (id == "BIRD") return joined(std::move(clauses), catching_the_bird());
  // The bird comes with its cage even if it has been killed there.
  if (id == "CAGE") clauses.push_back({is("BIRD", "BIRD_CAGED"), taken + pick_up("BIRD")});
  // A gem that was never seen counts as coming out of the cavity too.
  clauses.push_back({gem_is(id, kGemUnseen) | gem_is(id, kGemInCavity),
                     taken + set_gem(id, kGemLoose) + become("CAVITY", "CAVITY_EMPTY")});
  clauses.push_back({is_loose, taken});
  if (id == "BEAR") clauses.push_back({is(id, "SITTING_BEAR"), speak("BEAR_CHAINED")});
  if (id == "CHAIN") clauses.push_back({is_not("BEAR", "UNTAMED_BEAR"), speak("STILL_LOCKED")});
  if (id == "RUG") clauses.push_back({is(id, "RUG_HOVER"), speak("RUG_HOVERS")});
  if (is_loose.empty() || !is_loose.front().empty()) clauses.push_back({always(), speak("YOU_JOKING")});
  return clauses;
}

Clauses Compiler::setting_a_gem(const std::string& id) {
  const When fits = at("CAVITY") & is("CAVITY", "CAVITY_EMPTY");
  const Steps fitted =
      speak("GEM_FITS") + set_gem(id, kGemInCavity) + become("CAVITY", "CAVITY_FULL") + set_down(id);
  Clauses clauses;
  if (id == "EMERALD") {
    const When lies_still = fits & is_not("RUG", "RUG_HOVER");
    clauses = {{lies_still & carried("RUG"), fitted + speak("RUG_WIGGLES")},
               {lies_still & at("RUG"), fitted + become("RUG", "RUG_HOVER") + speak("RUG_RISES")}};
  } else if (id == "RUBY") {
    clauses = {{fits & is("RUG", "RUG_HOVER") & at("RUG"),
                fitted + become("RUG", "RUG_FLOOR") + speak("RUG_SETTLES")}};
  }
  clauses.push_back({fits, fitted});
  return clauses;
}

Clauses Compiler::freeing_the_bird() {
  const When in_forest = is_where([](const Site& site) { return site.is_forest; });
  const Steps chase = speak("BIRD_ATTACKS") + put("SNAKE", std::nullopt) + become("SNAKE", "SNAKE_CHASED");
  const Steps wild = set_down("BIRD") + become("BIRD", "BIRD_FOREST_UNCAGED");
  const Steps free = set_down("BIRD") + become("BIRD", "BIRD_UNCAGED");
  return {{at("DRAGON") & is("DRAGON", "DRAGON_BARS"), speak("BIRD_BURNT") + remove("BIRD")},
          {at("SNAKE") & in_forest, chase + wild},
          {at("SNAKE"), chase + free},
          {in_forest, speak("OK_MAN") + wild},
          {always(), speak("OK_MAN") + free}};
}

Clauses Compiler::dropping(const std::string& id) {
  const Steps dropped = set_down(id) + speak("OK_MAN");
  if (id == "BIRD") return freeing_the_bird();
  if (id == "VASE") {
    return {{is_in(home_of("PILLOW")), dropped},
            {at("PILLOW"), set_down(id) + announce(id, "VASE_WHOLE")},
            {always(), set_down(id) + change(id, "VASE_DROPPED")}};
  }
  Clauses clauses;
  if (game.thing(id).is_gem) clauses = setting_a_gem(id);
  if (id == "COINS") {
    clauses = {
        {at("VEND"), let_go(id) + put(id, std::nullopt) + put_here("BATTERY") + describe("BATTERY", 0)}};
  } else if (id == "BEAR") {
    clauses = {{at("TROLL"), change("TROLL", "TROLL_GONE") + put("TROLL", std::nullopt) + set_down(id)}};
  } else if (id == "CAGE") {
    // As when it is taken, a bird that died caged is in it again.
    clauses = {{is("BIRD", "BIRD_CAGED"), put_here("BIRD") + dropped}};
  }
  clauses.push_back({always(), dropped});
  return clauses;
}

Clauses Compiler::throwing(const Object& object) {
  const std::string& id = object.id;
  Clauses clauses;
  if (object.is_treasure) {
    clauses.push_back({at("TROLL"), let_go(id) + put(id, std::nullopt) + put("TROLL", std::nullopt) +
                                        speak("TROLL_SATISFIED")});
  }
  if (id == "FOOD") {
    for (Clause& clause : feeding_the_bear())
      clauses.push_back({here("BEAR") & clause.when, std::move(clause.steps)});
  }
  if (id == "AXE") {
    const Steps dropped = set_down(id);
    extend(clauses, {{at("DRAGON") & is("DRAGON", "DRAGON_BARS"), speak("DRAGON_SCALES") + dropped},
                     {at("TROLL"), speak("TROLL_RETURNS") + dropped},
                     {at("OGRE"), speak("OGRE_DODGE") + dropped},
                     {here("BEAR") & is("BEAR", "UNTAMED_BEAR"), dropped + change(id, "AXE_LOST")}});
  }
  return clauses;
}

void Compiler::add_handling() {
  for (const ObjectId id : portables()) {
    const Object& object = database.objects[id];
    source = object.source;
    // It goes without saying, but a proof that dropping can be undone needs it.
    const When is_counted =
        let_go(object.id).empty() ? always() : just({layout.held, {0}, true, {}, object.source});
    on("CARRY", "take", object.id, taking(object.id));
    add_command("DROP", "drop", object.id, carried(object.id) & is_counted, dropping(object.id));
    // A throw that hits nothing is a drop, which needs no action of its own unless there is no word for it.
    const bool can_drop = game.commands.contains({"DROP", id});
    add_command("THROW", "throw", object.id, carried(object.id),
                joined(throwing(object), can_drop ? Clauses() : dropping(object.id)));
  }
  cite("MESSAG");
  on("CARRY", "take", "MESSAG", {{always(), speak("REMOVE_MESSAGE") + remove("MESSAG")}});
}

}  // namespace clew::cave
