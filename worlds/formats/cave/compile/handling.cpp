// Taking, dropping and throwing.

#include "worlds/formats/cave/compile/rule_builder.hpp"

namespace clew::cave {
namespace {

using Clauses = std::vector<Clause>;

Clauses catching_the_bird(Workshop& shop) {
  const When uncaged = shop.is("BIRD", "BIRD_UNCAGED");
  const Steps caught = shop.become("BIRD", "BIRD_CAGED") + shop.pick_up("BIRD") + shop.speak("OK_MAN");
  return {{shop.is("BIRD", "BIRD_FOREST_UNCAGED"), shop.remove("BIRD") + shop.speak("BIRD_CRAP")},
          {uncaged & shop.carried("CAGE") & shop.carried("ROD"), shop.speak("BIRD_EVADES")},
          {shop.carried("CAGE"), caught},
          {uncaged, shop.speak("CANNOT_CARRY")},
          {shop.is("BIRD", "BIRD_CAGED"), shop.pick_up("CAGE") + caught}};
}

Clauses taking(Workshop& shop, const std::string& id) {
  const When loose = shop.loose(id);
  const Steps taken = shop.pick_up(id) + shop.speak("OK_MAN");
  Clauses clauses{{shop.carried(id), shop.refuse("CARRY")},
                  {loose & shop.has(shop.layout.held, kMostHeld), shop.speak("CARRY_LIMIT")}};
  if (id == "BIRD") return joined(std::move(clauses), catching_the_bird(shop));
  // The bird comes with its cage even if it has been killed there.
  if (id == "CAGE") clauses.push_back({shop.is("BIRD", "BIRD_CAGED"), taken + shop.pick_up("BIRD")});
  // A gem that was never seen counts as coming out of the cavity too.
  clauses.push_back({shop.gem_is(id, kGemUnseen) | shop.gem_is(id, kGemInCavity),
                     taken + shop.set_gem(id, kGemLoose) + shop.become("CAVITY", "CAVITY_EMPTY")});
  clauses.push_back({loose, taken});
  if (id == "BEAR") clauses.push_back({shop.is(id, "SITTING_BEAR"), shop.speak("BEAR_CHAINED")});
  if (id == "CHAIN") clauses.push_back({shop.is_not("BEAR", "UNTAMED_BEAR"), shop.speak("STILL_LOCKED")});
  if (id == "RUG") clauses.push_back({shop.is(id, "RUG_HOVER"), shop.speak("RUG_HOVERS")});
  if (loose.any.empty() || !loose.any.front().empty())
    clauses.push_back({When::always(), shop.speak("YOU_JOKING")});
  return clauses;
}

Clauses setting_a_gem(Workshop& shop, const std::string& id) {
  const When fits = shop.at("CAVITY") & shop.is("CAVITY", "CAVITY_EMPTY");
  const Steps set = shop.speak("GEM_FITS") + shop.set_gem(id, kGemInCavity) +
                    shop.become("CAVITY", "CAVITY_FULL") + shop.set_down(id);
  Clauses clauses;
  if (id == "EMERALD") {
    const When lies_still = fits & shop.is_not("RUG", "RUG_HOVER");
    clauses = {
        {lies_still & shop.carried("RUG"), set + shop.speak("RUG_WIGGLES")},
        {lies_still & shop.at("RUG"), set + shop.become("RUG", "RUG_HOVER") + shop.speak("RUG_RISES")}};
  } else if (id == "RUBY") {
    clauses = {{fits & shop.is("RUG", "RUG_HOVER") & shop.at("RUG"),
                set + shop.become("RUG", "RUG_FLOOR") + shop.speak("RUG_SETTLES")}};
  }
  clauses.push_back({fits, set});
  return clauses;
}

Clauses freeing_the_bird(Workshop& shop) {
  const When in_forest = shop.is_where([](LocationId, const Site& site) { return site.is_forest; });
  const Steps chase =
      shop.speak("BIRD_ATTACKS") + shop.put("SNAKE", std::nullopt) + shop.become("SNAKE", "SNAKE_CHASED");
  const Steps wild = shop.set_down("BIRD") + shop.become("BIRD", "BIRD_FOREST_UNCAGED");
  const Steps free = shop.set_down("BIRD") + shop.become("BIRD", "BIRD_UNCAGED");
  return {
      {shop.at("DRAGON") & shop.is("DRAGON", "DRAGON_BARS"), shop.speak("BIRD_BURNT") + shop.remove("BIRD")},
      {shop.at("SNAKE") & in_forest, chase + wild},
      {shop.at("SNAKE"), chase + free},
      {in_forest, shop.speak("OK_MAN") + wild},
      {When::always(), shop.speak("OK_MAN") + free}};
}

Clauses dropping(Workshop& shop, ObjectId object) {
  const std::string& id = shop.database.objects[object].id;
  const Steps dropped = shop.set_down(id) + shop.speak("OK_MAN");
  if (id == "BIRD") return freeing_the_bird(shop);
  if (id == "VASE") {
    return {{shop.is_in(shop.home_of("PILLOW")), dropped},
            {shop.at("PILLOW"), shop.set_down(id) + only_words(shop.change(id, "VASE_WHOLE"))},
            {When::always(), shop.set_down(id) + shop.change(id, "VASE_DROPPED")}};
  }
  Clauses clauses;
  if (shop.layout.things[object].is_gem) clauses = setting_a_gem(shop, id);
  if (id == "COINS") {
    clauses = {{shop.at("VEND"), shop.let_go(id) + shop.put(id, std::nullopt) + shop.put_here("BATTERY") +
                                     shop.describe("BATTERY", 0)}};
  } else if (id == "BEAR") {
    clauses = {{shop.at("TROLL"),
                shop.change("TROLL", "TROLL_GONE") + shop.put("TROLL", std::nullopt) + shop.set_down(id)}};
  } else if (id == "CAGE") {
    // As when it is taken, a bird that died caged is in it again.
    clauses = {{shop.is("BIRD", "BIRD_CAGED"), shop.put_here("BIRD") + dropped}};
  }
  clauses.push_back({When::always(), dropped});
  return clauses;
}

Clauses throwing(Workshop& shop, const Object& object) {
  const std::string& id = object.id;
  Clauses clauses;
  if (object.is_treasure) {
    clauses.push_back({shop.at("TROLL"), shop.let_go(id) + shop.put(id, std::nullopt) +
                                             shop.put("TROLL", std::nullopt) +
                                             shop.speak("TROLL_SATISFIED")});
  }
  if (id == "FOOD") {
    for (Clause& clause : feeding_the_bear(shop))
      clauses.push_back({shop.here("BEAR") & clause.when, std::move(clause.steps)});
  }
  if (id == "AXE") {
    const Steps dropped = shop.set_down(id);
    extend(clauses,
           {{shop.at("DRAGON") & shop.is("DRAGON", "DRAGON_BARS"), shop.speak("DRAGON_SCALES") + dropped},
            {shop.at("TROLL"), shop.speak("TROLL_RETURNS") + dropped},
            {shop.at("OGRE"), shop.speak("OGRE_DODGE") + dropped},
            {shop.here("BEAR") & shop.is("BEAR", "UNTAMED_BEAR"), dropped + shop.change(id, "AXE_LOST")}});
  }
  return clauses;
}

}  // namespace

void add_handling(Workshop& shop) {
  for (const ObjectId id : shop.portables()) {
    const Object& object = shop.database.objects[id];
    shop.cite(object.source);
    // It goes without saying, but a proof that dropping can be undone needs it.
    const When is_counted = shop.let_go(object.id).empty()
                                ? When::always()
                                : When::of({shop.layout.held, {0}, true, {}, object.source});
    shop.add_command("CARRY", "take", object.id, shop.here(object.id), taking(shop, object.id));
    shop.add_command("DROP", "drop", object.id, shop.carried(object.id) & is_counted, dropping(shop, id));
    // A throw that hits nothing is a drop, which needs no action of its own unless there is no word for it.
    const bool can_drop = shop.game.commands.contains({"DROP", id});
    shop.add_command("THROW", "throw", object.id, shop.carried(object.id),
                     joined(throwing(shop, object), can_drop ? Clauses() : dropping(shop, id)));
  }
  shop.cite("MESSAG");
  shop.add_command("CARRY", "take", "MESSAG", shop.here("MESSAG"),
                   {{When::always(), shop.speak("REMOVE_MESSAGE") + shop.remove("MESSAG")}});
}

}  // namespace clew::cave
