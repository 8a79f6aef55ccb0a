// What the verbs do, but for those in handling.cpp.

#include <array>

#include "support/text.hpp"
#include "worlds/formats/cave/compile/rule_builder.hpp"

namespace clew::cave {

void Compiler::add_lights() {
  cite("LAMP");
  on("LIGHT", "light", "LAMP", {{always(), change("LAMP", "LAMP_BRIGHT")}});
  const Steps darkness = where(is_unlit(), speak("PITCH_DARK"));
  on("EXTINGUISH", "extinguish", "LAMP", {{always(), change("LAMP", "LAMP_DARK") + darkness}});

  cite("URN");
  const When is_empty = is("URN", "URN_EMPTY");
  on("LIGHT", "light", "URN", {{is_empty, change("URN", "URN_EMPTY")}, {always(), change("URN", "URN_LIT")}});
  on("EXTINGUISH", "extinguish", "URN",
     {{is_empty, announce("URN", "URN_DARK")}, {always(), change("URN", "URN_DARK")}});
  on("RUB", "rub", "URN",
     {{is("URN", "URN_LIT"), remove("URN") + put_here("AMBER") + set_gem("AMBER", kGemInCavity) +
                                 put_here("CAVITY") + speak("URN_GENIES")},
      {always(), speak("PECULIAR_NOTHING")}});
}

void Compiler::add_locks() {
  cite("GRATE");
  const When has_keys = here("KEYS");
  const Clause no_keys{always(), speak("NO_KEYS")};
  on("UNLOCK", "unlock", "GRATE", {{has_keys, change("GRATE", "GRATE_OPEN")}, no_keys});
  on("LOCK", "lock", "GRATE", {{has_keys, change("GRATE", "GRATE_CLOSED")}, no_keys});

  cite("CHAIN");
  const Steps unlocked = become("CHAIN", "CHAIN_HEAP") + speak("CHAIN_UNLOCKED");
  on("UNLOCK", "unlock", "CHAIN",
     {{has_keys & is("BEAR", "UNTAMED_BEAR"), speak("BEAR_BLOCKS")},
      {has_keys & is("CHAIN", "CHAIN_HEAP"), speak("ALREADY_UNLOCKED")},
      {has_keys & is("BEAR", "BEAR_DEAD"), unlocked},
      {has_keys, unlocked + become("BEAR", "CONTENTED_BEAR")},
      no_keys});
  const std::optional<Value> wall = home_of("CHAIN");
  on("LOCK", "lock", "CHAIN",
     {{has_keys & is_not("CHAIN", "CHAIN_HEAP"), speak("ALREADY_LOCKED")},
      {has_keys & is_in(wall),
       become("CHAIN", "CHAIN_FIXED") + remove("CHAIN", wall) + speak("CHAIN_LOCKED")},
      {has_keys, speak("NO_LOCKSITE")},
      no_keys});

  cite("CLAM");
  on("UNLOCK", "open", "CLAM",
     {{database.is_since_1_10 ? carried("CLAM") : When(), speak("DROP_CLAM")},
      {carried("TRIDENT"),
       remove("CLAM") + put_here("OYSTER") + put("PEARL", room("LOC_CULDESAC")) + speak("PEARL_FALLS")},
      {always(), speak("CLAM_OPENER")}});
}

void Compiler::add_liquids() {
  cite("BOTTLE");
  const When has_water = is_where([](const Site& site) { return site.has_fluid && !site.is_oily; });
  const When has_oil = is_where([](const Site& site) { return site.has_fluid && site.is_oily; });
  const When water = is("BOTTLE", "WATER_BOTTLE");
  const When oil = is("BOTTLE", "OIL_BOTTLE");
  const Steps emptied = become("BOTTLE", "EMPTY_BOTTLE");
  on("FILL", "fill", "BOTTLE",
     {{here("URN") & is_not("URN", "URN_EMPTY"), speak("URN_NOPOUR")},
      {water | oil, speak("BOTTLE_FULL")},
      {has_water, change("BOTTLE", "WATER_BOTTLE")},
      {has_oil, change("BOTTLE", "OIL_BOTTLE")},
      {always(), speak("NO_LIQUID")}});
  add_command("DRINK", "drink", "WATER", here("BOTTLE") & water,
              {{always(), change("BOTTLE", "EMPTY_BOTTLE")}});

  const When empty_urn = here("URN") & is("URN", "URN_EMPTY");
  const Steps watered = emptied + speak("WATER_URN");
  const Steps oiled = emptied + become("URN", "URN_DARK") + speak("OIL_URN");
  const auto grows = [&](std::string_view from, std::string_view to) {
    return Clause{water & at("PLANT") & is("PLANT", from), emptied + change("PLANT", to)};
  };
  add_command("POUR", "pour", "BOTTLE", carried("BOTTLE") & is_not("BOTTLE", "EMPTY_BOTTLE"),
              {{water & empty_urn, watered},
               {empty_urn, oiled},
               {water & at("DOOR"), emptied + change("DOOR", "DOOR_RUSTED")},
               {at("DOOR"), emptied + change("DOOR", "DOOR_UNRUSTED")},
               grows("PLANT_THIRSTY", "PLANT_BELLOWING"),
               grows("PLANT_BELLOWING", "PLANT_GROWN"),
               grows("PLANT_GROWN", "PLANT_THIRSTY"),
               {at("PLANT"), emptied + speak("SHAKING_LEAVES")},
               {always(), emptied + speak("GROUND_WET")}});

  cite("URN");
  on("FILL", "fill", "URN",
     {{is_not("URN", "URN_EMPTY"), speak("FULL_URN")},
      {here("BOTTLE") & water, watered},
      {here("BOTTLE") & oil, oiled},
      {always(), speak("FILL_INVALID")}});
}

void Compiler::add_vase() {
  cite("VASE");
  const When is_wet = is_where([](const Site& site) { return site.has_fluid; });
  on("FILL", "fill", "VASE",
     {{is_wet & carried("VASE"), speak("SHATTER_VASE") + become("VASE", "VASE_BROKEN") + set_down("VASE")},
      {is_wet, speak("ARENT_CARRYING")},
      {always(), speak("FILL_INVALID")}});
  const Steps smashed = change("VASE", "VASE_BROKEN");
  on("BREAK", "break", "VASE",
     {{carried("VASE"), set_down("VASE") + smashed},
      {is("VASE", "VASE_WHOLE"), smashed},
      {always(), refuse("BREAK")}});
}

void Compiler::add_rod() {
  cite("ROD");
  const When bird = here("BIRD");
  const Steps flutter_free = where(bird & is_not("BIRD", "BIRD_CAGED"), speak("FREE_FLY"));
  const Steps flutter = where(bird & is("BIRD", "BIRD_CAGED"), speak("CAGE_FLY")) + flutter_free;
  const When can_fetch = is("BIRD", "BIRD_UNCAGED") & is_in(home_of("STEPS")) & has(layout.jade_fetched, 0);
  const bool jade_is_hidden = exists("JADE") && !home_of("JADE");
  add_command("WAVE", "wave", "ROD", carried("ROD"),
              {{jade_is_hidden ? (bird | at("FISSURE")) & can_fetch : When(),
                put_here("JADE") + set(layout.jade_fetched, 1) + speak("NECKLACE_FLY")},
               {at("FISSURE") & is("FISSURE", "BRIDGED"), flutter + change("FISSURE", "UNBRIDGED")},
               {at("FISSURE"), flutter + change("FISSURE", "BRIDGED")},
               {bird, flutter},
               {always(), refuse("WAVE")}});
}

void Compiler::add_beasts() {
  cite("BIRD");
  on("ATTACK", "kill", "BIRD", {{always(), remove("BIRD") + speak("BIRD_DEAD")}});
  // Once it has told the word to a player who understands it, it flies off.
  const When is_quiet = is_where([](const Site& site) { return site.sound.empty(); });
  add_command("LISTEN", "listen", "",
              is_quiet & here("BIRD") & is("BIRD", "BIRD_FOREST_UNCAGED") & is("DRAGON", "DRAGON_BLOODLESS"),
              {{always(), remove("BIRD")}});

  cite("VEND");
  on("ATTACK", "hit", "VEND",
     {{is("VEND", "VEND_BLOCKS"), change("VEND", "VEND_UNBLOCKS")},
      {always(), change("VEND", "VEND_BLOCKS")}});

  cite("DRAGON");
  on("ATTACK", "kill", "DRAGON",
     {{is("DRAGON", "DRAGON_BARS"), set(layout.asked, kBareHands) + speak("BARE_HANDS_QUERY")},
      {always(), speak("ALREADY_DEAD")}});

  // It takes a dwarf at the player's heels, which is left to chance.
  cite("OGRE");
  const Steps dodge = speak("OGRE_DODGE");
  const Steps flight = remove("OGRE") + speak("OGRE_PANIC2");
  on("ATTACK", "kill", "OGRE", {{always(), dodge + speak("KNIFE_THROWN") + flight, dodge}});
}

void Compiler::add_meals() {
  cite("FOOD");
  on("EAT", "eat", "FOOD", {{always(), remove("FOOD") + speak("THANKS_DELICIOUS")}});
  cite("BLOOD");
  on("DRINK", "drink", "BLOOD", {{always(), remove("BLOOD") + change("DRAGON", "DRAGON_BLOODLESS")}});
  cite("SNAKE");
  on("FEED", "feed", "SNAKE",
     {{here("BIRD"), remove("BIRD") + speak("BIRD_DEVOURED")}, {always(), speak("NOTHING_EDIBLE")}});
  cite("BEAR");
  on("FEED", "feed", "BEAR", feeding_the_bear());
}

void Compiler::add_chant() {
  cite("EGGS");
  const VariableId said = layout.chant;
  const Steps over = set(said, 0);
  const Clauses slips{{is_in(room("LOC_GIANTROOM")), over + speak("START_OVER")},
                      {always(), over + speak("WELL_POINTLESS")}};
  const std::optional<Value> nest = home_of("EGGS");
  const When is_complete = has(said, 3);
  const When is_stolen_back =
      lies_in("EGGS", layout.gone) & lies_in("TROLL", layout.gone) & is("TROLL", "TROLL_UNPAID");
  const Steps called = over + where(is_stolen_back, become("TROLL", "TROLL_PAIDONCE")) + remove("EGGS", nest);
  const Clauses last{{is_complete & (lies_in("EGGS", nest) | (carried("EGGS") & is_in(nest))),
                      over + speak("NOTHING_HAPPENS")},
                     {is_complete & here("EGGS"), describe("EGGS", 1) + called},
                     {is_complete & is_in(nest), describe("EGGS", 0) + called},
                     {is_complete, describe("EGGS", 2) + called}};
  constexpr std::array<std::string_view, 5> kWords{"FEE", "FIE", "FOE", "FOO", "FUM"};
  for (Value word = 0; nest && word < kWords.size(); ++word) {
    const Clauses next{{has(said, word), set(said, word + 1) + speak("OK_MAN")}};
    add_command(kWords[word], as_typed(kWords[word]), "", always(), joined(word < 3 ? next : last, slips));
  }
}

void Compiler::add_reservoir() {
  cite("RESER");
  const When shore = at("RESER");
  const When bed = is_in(room("LOC_RESBOTTOM"));
  const When parted = is("RESER", "WATERS_PARTED");
  const When unparted = is("RESER", "WATERS_UNPARTED");
  const Steps close = change("RESER", "WATERS_UNPARTED");
  const Steps open = change("RESER", "WATERS_PARTED");
  const Steps drown = speak("NOT_BRIGHT") + die();
  add_command("PART", "", "", always(),
              {{shore & parted, close},
               {shore & unparted, open},
               {bed & parted, close + drown, std::nullopt, "dying"},
               {bed & unparted, open + drown, std::nullopt, "dying"},
               {always(), speak("NOTHING_HAPPENS")}});
}

void Compiler::add_rug() {
  cite("RUG");
  const auto to = [&](std::optional<Value> place) { return set(layout.room, place); };
  const When hovers = is("RUG", "RUG_HOVER");
  const When is_at_cliff = is_in(room("LOC_CLIFF"));
  if (database.is_since_1_10) {
    const std::optional<Value> ledge = room("LOC_LEDGE");
    return on("FLY", "fly", "RUG",
              {{hovers & is_at_cliff, to(ledge) + speak("RUG_GOES")},
               {hovers & is_in(ledge), to(room("LOC_CLIFF")) + speak("RUG_RETURNS")},
               {hovers, speak("NOTHING_HAPPENS")},
               {always(), speak("RUG_NOTHING1")}});
  }
  // It flies out only while the sapphire has not been seen.
  on("FLY", "fly", "RUG",
     {{hovers & gem_is("SAPPH", kGemUnseen), to(home_of("SAPPH")) + speak("RUG_GOES")},
      {hovers & is_at_cliff, speak("RUG_RETURNS")},
      {hovers, to(room("LOC_CLIFF")) + speak("RUG_RETURNS")},
      {always(), speak("RUG_NOTHING1")}});
}

Clauses Compiler::feeding_the_bear() {
  const When is_fierce = is("BEAR", "UNTAMED_BEAR");
  return {
      {is("BEAR", "BEAR_DEAD"), speak("RIDICULOUS_ATTEMPT")},
      {is_fierce & here("FOOD"), remove("FOOD") + become("AXE", "AXE_HERE") + change("BEAR", "SITTING_BEAR")},
      {is_fierce, speak("NOTHING_EDIBLE")},
      {always(), refuse("FEED")}};
}

}  // namespace clew::cave
