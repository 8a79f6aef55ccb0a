// What the verbs do, but for those in handling.cpp.

#include <array>

#include "support/text.hpp"
#include "worlds/formats/cave/compile/rule_builder.hpp"

namespace clew::cave {
namespace {

class Puzzles {
 public:
  explicit Puzzles(Workshop& shop) : shop_(shop) {}

  void add() {
    lights();
    locks();
    liquids();
    vase();
    rod();
    beasts();
    meals();
    chant();
    reservoir();
    rug();
  }

 private:
  void on(std::string_view verb, std::string_view word, std::string_view id,
          const std::vector<Clause>& clauses) {
    shop_.add_command(verb, word, id, shop_.here(id), clauses);
  }

  void lights() {
    shop_.cite("LAMP");
    on("LIGHT", "light", "LAMP", {{always_, shop_.change("LAMP", "LAMP_BRIGHT")}});
    const When is_unlit = shop_.is_where([](LocationId, const Site& site) { return !site.is_lit; });
    on("EXTINGUISH", "extinguish", "LAMP",
       {{always_, shop_.change("LAMP", "LAMP_DARK") + Workshop::where(is_unlit, shop_.speak("PITCH_DARK"))}});

    shop_.cite("URN");
    const When is_empty = shop_.is("URN", "URN_EMPTY");
    on("LIGHT", "light", "URN",
       {{is_empty, shop_.change("URN", "URN_EMPTY")}, {always_, shop_.change("URN", "URN_LIT")}});
    on("EXTINGUISH", "extinguish", "URN",
       {{is_empty, only_words(shop_.change("URN", "URN_DARK"))}, {always_, shop_.change("URN", "URN_DARK")}});
    on("RUB", "rub", "URN",
       {{shop_.is("URN", "URN_LIT"), shop_.remove("URN") + shop_.put_here("AMBER") +
                                         shop_.set_gem("AMBER", kGemInCavity) + shop_.put_here("CAVITY") +
                                         shop_.speak("URN_GENIES")},
        {always_, shop_.speak("PECULIAR_NOTHING")}});
  }

  void locks() {
    shop_.cite("GRATE");
    const When has_keys = shop_.here("KEYS");
    const Clause no_keys{always_, shop_.speak("NO_KEYS")};
    on("UNLOCK", "unlock", "GRATE", {{has_keys, shop_.change("GRATE", "GRATE_OPEN")}, no_keys});
    on("LOCK", "lock", "GRATE", {{has_keys, shop_.change("GRATE", "GRATE_CLOSED")}, no_keys});

    shop_.cite("CHAIN");
    const Steps unlocked = shop_.become("CHAIN", "CHAIN_HEAP") + shop_.speak("CHAIN_UNLOCKED");
    on("UNLOCK", "unlock", "CHAIN",
       {{has_keys & shop_.is("BEAR", "UNTAMED_BEAR"), shop_.speak("BEAR_BLOCKS")},
        {has_keys & shop_.is("CHAIN", "CHAIN_HEAP"), shop_.speak("ALREADY_UNLOCKED")},
        {has_keys & shop_.is("BEAR", "BEAR_DEAD"), unlocked},
        {has_keys, unlocked + shop_.become("BEAR", "CONTENTED_BEAR")},
        no_keys});
    const std::optional<Value> wall = shop_.home_of("CHAIN");
    on("LOCK", "lock", "CHAIN",
       {{has_keys & shop_.is_not("CHAIN", "CHAIN_HEAP"), shop_.speak("ALREADY_LOCKED")},
        {has_keys & shop_.is_in(wall),
         shop_.become("CHAIN", "CHAIN_FIXED") + shop_.remove("CHAIN", wall) + shop_.speak("CHAIN_LOCKED")},
        {has_keys, shop_.speak("NO_LOCKSITE")},
        no_keys});

    shop_.cite("CLAM");
    on("UNLOCK", "open", "CLAM",
       {{shop_.database.is_since_1_10 ? shop_.carried("CLAM") : When(), shop_.speak("DROP_CLAM")},
        {shop_.carried("TRIDENT"), shop_.remove("CLAM") + shop_.put_here("OYSTER") +
                                       shop_.put("PEARL", shop_.room("LOC_CULDESAC")) +
                                       shop_.speak("PEARL_FALLS")},
        {always_, shop_.speak("CLAM_OPENER")}});
  }

  [[nodiscard]] When has_fluid(bool is_oil) const {
    return shop_.is_where(
        [&](LocationId, const Site& site) { return site.has_fluid && site.is_oily == is_oil; });
  }

  void liquids() {
    shop_.cite("BOTTLE");
    const When water = shop_.is("BOTTLE", "WATER_BOTTLE");
    const When oil = shop_.is("BOTTLE", "OIL_BOTTLE");
    const Steps emptied = shop_.become("BOTTLE", "EMPTY_BOTTLE");
    on("FILL", "fill", "BOTTLE",
       {{shop_.here("URN") & shop_.is_not("URN", "URN_EMPTY"), shop_.speak("URN_NOPOUR")},
        {water | oil, shop_.speak("BOTTLE_FULL")},
        {has_fluid(false), shop_.change("BOTTLE", "WATER_BOTTLE")},
        {has_fluid(true), shop_.change("BOTTLE", "OIL_BOTTLE")},
        {always_, shop_.speak("NO_LIQUID")}});
    shop_.add_command("DRINK", "drink", "WATER", shop_.here("BOTTLE") & water,
                      {{always_, shop_.change("BOTTLE", "EMPTY_BOTTLE")}});

    const When empty_urn = shop_.here("URN") & shop_.is("URN", "URN_EMPTY");
    const Steps watered = emptied + shop_.speak("WATER_URN");
    const Steps oiled = emptied + shop_.become("URN", "URN_DARK") + shop_.speak("OIL_URN");
    const auto grows = [&](std::string_view from, std::string_view to) {
      return Clause{water & shop_.at("PLANT") & shop_.is("PLANT", from), emptied + shop_.change("PLANT", to)};
    };
    shop_.add_command("POUR", "pour", "BOTTLE",
                      shop_.carried("BOTTLE") & shop_.is_not("BOTTLE", "EMPTY_BOTTLE"),
                      {{water & empty_urn, watered},
                       {empty_urn, oiled},
                       {water & shop_.at("DOOR"), emptied + shop_.change("DOOR", "DOOR_RUSTED")},
                       {shop_.at("DOOR"), emptied + shop_.change("DOOR", "DOOR_UNRUSTED")},
                       grows("PLANT_THIRSTY", "PLANT_BELLOWING"),
                       grows("PLANT_BELLOWING", "PLANT_GROWN"),
                       grows("PLANT_GROWN", "PLANT_THIRSTY"),
                       {shop_.at("PLANT"), emptied + shop_.speak("SHAKING_LEAVES")},
                       {always_, emptied + shop_.speak("GROUND_WET")}});

    shop_.cite("URN");
    on("FILL", "fill", "URN",
       {{shop_.is_not("URN", "URN_EMPTY"), shop_.speak("FULL_URN")},
        {shop_.here("BOTTLE") & water, watered},
        {shop_.here("BOTTLE") & oil, oiled},
        {always_, shop_.speak("FILL_INVALID")}});
  }

  void vase() {
    shop_.cite("VASE");
    const When is_wet = shop_.is_where([](LocationId, const Site& site) { return site.has_fluid; });
    on("FILL", "fill", "VASE",
       {{is_wet & shop_.carried("VASE"),
         shop_.speak("SHATTER_VASE") + shop_.become("VASE", "VASE_BROKEN") + shop_.set_down("VASE")},
        {is_wet, shop_.speak("ARENT_CARRYING")},
        {always_, shop_.speak("FILL_INVALID")}});
    const Steps smashed = shop_.change("VASE", "VASE_BROKEN");
    on("BREAK", "break", "VASE",
       {{shop_.carried("VASE"), shop_.set_down("VASE") + smashed},
        {shop_.is("VASE", "VASE_WHOLE"), smashed},
        {always_, shop_.refuse("BREAK")}});
  }

  void rod() {
    shop_.cite("ROD");
    const When bird = shop_.here("BIRD");
    const Steps flutter = Workshop::where(bird & shop_.is("BIRD", "BIRD_CAGED"), shop_.speak("CAGE_FLY")) +
                          Workshop::where(bird & shop_.is_not("BIRD", "BIRD_CAGED"), shop_.speak("FREE_FLY"));
    const When can_fetch = shop_.is("BIRD", "BIRD_UNCAGED") & shop_.is_in(shop_.home_of("STEPS")) &
                           shop_.has(shop_.layout.jade_fetched, 0);
    const bool jade_is_hidden = shop_.object("JADE") != nullptr && !shop_.home_of("JADE");
    shop_.add_command(
        "WAVE", "wave", "ROD", shop_.carried("ROD"),
        {{jade_is_hidden ? (bird | shop_.at("FISSURE")) & can_fetch : When(),
          shop_.put_here("JADE") + shop_.set(shop_.layout.jade_fetched, 1) + shop_.speak("NECKLACE_FLY")},
         {shop_.at("FISSURE") & shop_.is("FISSURE", "BRIDGED"),
          flutter + shop_.change("FISSURE", "UNBRIDGED")},
         {shop_.at("FISSURE"), flutter + shop_.change("FISSURE", "BRIDGED")},
         {bird, flutter},
         {always_, shop_.refuse("WAVE")}});
  }

  void beasts() {
    shop_.cite("BIRD");
    on("ATTACK", "kill", "BIRD", {{always_, shop_.remove("BIRD") + shop_.speak("BIRD_DEAD")}});
    // Once it has told the word to a player who understands it, it flies off.
    const When is_quiet = shop_.is_where([](LocationId, const Site& site) { return site.sound.empty(); });
    shop_.add_command("LISTEN", "listen", "",
                      is_quiet & shop_.here("BIRD") & shop_.is("BIRD", "BIRD_FOREST_UNCAGED") &
                          shop_.is("DRAGON", "DRAGON_BLOODLESS"),
                      {{always_, shop_.remove("BIRD")}});

    shop_.cite("VEND");
    on("ATTACK", "hit", "VEND",
       {{shop_.is("VEND", "VEND_BLOCKS"), shop_.change("VEND", "VEND_UNBLOCKS")},
        {always_, shop_.change("VEND", "VEND_BLOCKS")}});

    shop_.cite("DRAGON");
    on("ATTACK", "kill", "DRAGON",
       {{shop_.is("DRAGON", "DRAGON_BARS"),
         shop_.set(shop_.layout.asked, kBareHands) + shop_.speak("BARE_HANDS_QUERY")},
        {always_, shop_.speak("ALREADY_DEAD")}});

    // It takes a dwarf at the player's heels, which is left to chance.
    shop_.cite("OGRE");
    const Steps dodge = shop_.speak("OGRE_DODGE");
    on("ATTACK", "kill", "OGRE",
       {{always_, dodge + shop_.speak("KNIFE_THROWN") + shop_.remove("OGRE") + shop_.speak("OGRE_PANIC2"),
         dodge}});
  }

  void meals() {
    shop_.cite("FOOD");
    on("EAT", "eat", "FOOD", {{always_, shop_.remove("FOOD") + shop_.speak("THANKS_DELICIOUS")}});
    shop_.cite("BLOOD");
    on("DRINK", "drink", "BLOOD",
       {{always_, shop_.remove("BLOOD") + shop_.change("DRAGON", "DRAGON_BLOODLESS")}});
    shop_.cite("SNAKE");
    on("FEED", "feed", "SNAKE",
       {{shop_.here("BIRD"), shop_.remove("BIRD") + shop_.speak("BIRD_DEVOURED")},
        {always_, shop_.speak("NOTHING_EDIBLE")}});
    shop_.cite("BEAR");
    on("FEED", "feed", "BEAR", feeding_the_bear(shop_));
  }

  void chant() {
    shop_.cite("EGGS");
    const VariableId said = shop_.layout.chant;
    const Steps over = shop_.set(said, 0);
    const std::vector<Clause> slips{
        {shop_.is_in(shop_.room("LOC_GIANTROOM")), over + shop_.speak("START_OVER")},
        {always_, over + shop_.speak("WELL_POINTLESS")}};
    const std::optional<Value> nest = shop_.home_of("EGGS");
    const When is_complete = shop_.has(said, 3);
    const When is_stolen_back = shop_.lies_in("EGGS", shop_.layout.gone) &
                                shop_.lies_in("TROLL", shop_.layout.gone) & shop_.is("TROLL", "TROLL_UNPAID");
    const Steps called = over + Workshop::where(is_stolen_back, shop_.become("TROLL", "TROLL_PAIDONCE")) +
                         shop_.remove("EGGS", nest);
    const std::vector<Clause> last{
        {is_complete & (shop_.lies_in("EGGS", nest) | (shop_.carried("EGGS") & shop_.is_in(nest))),
         over + shop_.speak("NOTHING_HAPPENS")},
        {is_complete & shop_.here("EGGS"), shop_.describe("EGGS", 1) + called},
        {is_complete & shop_.is_in(nest), shop_.describe("EGGS", 0) + called},
        {is_complete, shop_.describe("EGGS", 2) + called}};
    constexpr std::array<std::string_view, 5> kWords{"FEE", "FIE", "FOE", "FOO", "FUM"};
    for (Value word = 0; nest && word < kWords.size(); ++word) {
      const std::vector<Clause> next{
          {shop_.has(said, word), shop_.set(said, word + 1) + shop_.speak("OK_MAN")}};
      shop_.add_command(kWords[word], as_typed(kWords[word]), "", always_,
                        joined(word < 3 ? next : last, slips));
    }
  }

  void reservoir() {
    shop_.cite("RESER");
    const When shore = shop_.at("RESER");
    const When bed = shop_.is_in(shop_.room("LOC_RESBOTTOM"));
    const When parted = shop_.is("RESER", "WATERS_PARTED");
    const When unparted = shop_.is("RESER", "WATERS_UNPARTED");
    const Steps close = shop_.change("RESER", "WATERS_UNPARTED");
    const Steps open = shop_.change("RESER", "WATERS_PARTED");
    const Steps drown = shop_.speak("NOT_BRIGHT") + shop_.die();
    shop_.add_command("PART", "", "", always_,
                      {{shore & parted, close},
                       {shore & unparted, open},
                       {bed & parted, close + drown, std::nullopt, "dying"},
                       {bed & unparted, open + drown, std::nullopt, "dying"},
                       {always_, shop_.speak("NOTHING_HAPPENS")}});
  }

  void rug() {
    shop_.cite("RUG");
    const auto to = [&](std::optional<Value> room) {
      return room ? shop_.set(shop_.layout.room, *room) : Steps();
    };
    const When hovers = shop_.is("RUG", "RUG_HOVER");
    const When is_at_cliff = shop_.is_in(shop_.room("LOC_CLIFF"));
    if (shop_.database.is_since_1_10) {
      const std::optional<Value> ledge = shop_.room("LOC_LEDGE");
      return on("FLY", "fly", "RUG",
                {{hovers & is_at_cliff, to(ledge) + shop_.speak("RUG_GOES")},
                 {hovers & shop_.is_in(ledge), to(shop_.room("LOC_CLIFF")) + shop_.speak("RUG_RETURNS")},
                 {hovers, shop_.speak("NOTHING_HAPPENS")},
                 {always_, shop_.speak("RUG_NOTHING1")}});
    }
    // It flies out only while the sapphire has not been seen.
    on("FLY", "fly", "RUG",
       {{hovers & shop_.gem_is("SAPPH", kGemUnseen), to(shop_.home_of("SAPPH")) + shop_.speak("RUG_GOES")},
        {hovers & is_at_cliff, shop_.speak("RUG_RETURNS")},
        {hovers, to(shop_.room("LOC_CLIFF")) + shop_.speak("RUG_RETURNS")},
        {always_, shop_.speak("RUG_NOTHING1")}});
  }

  Workshop& shop_;
  const When always_ = When::always();
};

}  // namespace

std::vector<Clause> feeding_the_bear(Workshop& shop) {
  const When is_fierce = shop.is("BEAR", "UNTAMED_BEAR");
  return {{shop.is("BEAR", "BEAR_DEAD"), shop.speak("RIDICULOUS_ATTEMPT")},
          {is_fierce & shop.here("FOOD"),
           shop.remove("FOOD") + shop.become("AXE", "AXE_HERE") + shop.change("BEAR", "SITTING_BEAR")},
          {is_fierce, shop.speak("NOTHING_EDIBLE")},
          {When::always(), shop.refuse("FEED")}};
}

void add_puzzles(Workshop& shop) { Puzzles(shop).add(); }

}  // namespace clew::cave
