// The rules that no command owns: the two questions, the pirate, seeing, and the endings.

#include <fmt/format.h>

#include "support/text.hpp"
#include "worlds/formats/cave/compile/rule_builder.hpp"

namespace clew::cave {
namespace {

Steps slaying_the_dragon(Workshop& shop) {
  shop.cite("DRAGON");
  const Object* dragon = shop.object("DRAGON");
  if (dragon == nullptr) return {};
  Steps steps = shop.change("DRAGON", "DRAGON_DEAD") + shop.become("RUG", "RUG_FLOOR");
  const std::optional<Value> middle = shop.room("LOC_SECRET5");
  if (!middle) return steps;
  extend(steps, shop.remove("RUG", middle) + shop.put("BLOOD", middle));
  // The two ends of its canyon become one room.
  const When ends = shop.is_where(
      [&](LocationId id, const Site&) { return id == dragon->place || id == dragon->second_place; });
  for (const ObjectId id : shop.portables()) {
    const std::string& name = shop.database.objects[id].id;
    if (name == "RUG" || ends.any.empty()) continue;
    const Test is_there = among(*shop.layout.things[id].place, ends.any[0][0].values, shop.source());
    extend(steps, Workshop::where(When::of(is_there), shop.put(name, middle)));
  }
  return steps + shop.set(shop.layout.room, *middle);
}

Steps coming_back_to_life(Workshop& shop) {
  shop.cite(shop.database.sites[kLimbo].source);
  const Layout& layout = shop.layout;
  Steps steps;
  for (Value deaths = 0; deaths < shop.database.obituaries.size(); ++deaths) {
    extend(steps, Workshop::where(shop.has(layout.deaths, deaths),
                                  shop.tell(shop.database.obituaries[deaths].yes_response)));
  }
  extend(steps, Workshop::where(shop.carried("LAMP"),
                                shop.become("LAMP", "LAMP_DARK") + shop.put("LAMP", shop.room("LOC_START"))));
  // What falls last is listed first.
  std::vector<ObjectId> falling = shop.portables();
  std::ranges::reverse(falling);
  for (const ObjectId id : falling) {
    const std::string& name = shop.database.objects[id].id;
    if (name != "LAMP") extend(steps, Workshop::where(shop.carried(name), shop.put_here(name)));
  }
  return steps + shop.count(layout.deaths, 1) + shop.set(layout.held, 0) +
         shop.set(layout.room, *shop.room("LOC_BUILDING"));
}

void add_answers(Workshop& shop) {
  const VariableId asked = shop.layout.asked;
  const Steps slain = slaying_the_dragon(shop);
  const Steps reborn = coming_back_to_life(shop);
  const Steps answered = shop.set(asked, kNoQuestion);
  const When is_asked = When::of(among(asked, {kBareHands, kAnotherLife}, shop.source()));
  shop.game.yes =
      shop.add_action("yes", is_asked,
                      {{shop.has(asked, kBareHands), slain + answered, std::nullopt, "slaying the dragon"},
                       {shop.has(asked, kAnotherLife), reborn + answered, std::nullopt, "another life"}});
  shop.game.no = shop.add_action(
      "no", is_asked,
      {{shop.has(asked, kBareHands), shop.speak("NASTY_DRAGON") + answered},
       {shop.has(asked, kAnotherLife), shop.speak("OK_MAN") + shop.set(shop.layout.gave_up, 1) + answered}});
  for (const ActionId id : {shop.game.yes, shop.game.no}) shop.world.actions[id].is_answer = true;
}

void add_pirate(Workshop& shop) {
  shop.cite("CHEST");
  const std::optional<Value> den = shop.room(shop.database.pirate_den());
  const When roams = shop.is_where([&](LocationId id, const Site& site) {
    return site.is_deep && !site.bars_pirate && shop.layout.rooms[id] != den;
  });
  if (!den || roams.any.empty() || shop.object("CHEST") == nullptr || shop.home_of("CHEST")) return;
  shop.game.hide_chest = shop.add_action(
      "(the pirate hides his chest)", roams & shop.has(shop.layout.chest_hidden, 0),
      {{When::always(), shop.put("CHEST", den) + shop.put("MESSAG", shop.room("LOC_DEADEND13")) +
                            shop.set(shop.layout.chest_hidden, 1)}});
  shop.world.actions[*shop.game.hide_chest].automatic = true;
}

/// Only for gems does it matter to a rule. One that is unseen has not been moved by the player.
void add_seeing(Workshop& shop) {
  for (const ObjectId id : shop.portables()) {
    const Object& gem = shop.database.objects[id];
    const std::optional<Value> home = shop.layout.rooms[gem.place];
    if (!shop.layout.things[id].is_gem || !home) continue;
    shop.cite(gem.source);
    const When is_light = shop.database.sites[gem.place].is_lit ? When::always() : shop.lamp_shines();
    extend(shop.world.after_move,
           Workshop::where(shop.is_in(home) & shop.gem_is(gem.id, kGemUnseen) & is_light,
                           shop.set_gem(gem.id, kGemLoose)));
  }
}

void add_endings(Workshop& shop) {
  World& world = shop.world;
  Ending win{
      .id = "home", .won = true, .epilogue = world.epilogues.add({"Every treasure is in the building."})};
  for (const ObjectId id : shop.database.objects.ids()) {
    const Object& object = shop.database.objects[id];
    if (object.is_treasure && object.inventory.empty()) {
      shop.complaints.warn(
          object.source, "unused-field",
          fmt::format("{} has no inventory text, so it does not count as a treasure", in_quotes(object.id)));
    }
    if (!object.is_treasure || object.inventory.empty()) continue;
    shop.cite(object.source);
    When home = shop.lies_in(object.id, shop.room("LOC_BUILDING"));
    if (object.id == "VASE") home = home & shop.is(object.id, "VASE_WHOLE");
    const Condition& when = home.any.front();
    world.subgoals.push_back({object.id, shop.namer.name_of(id), when});
    extend(win.when, when);
  }
  win.source = shop.database.sites[*shop.database.site("LOC_BUILDING")].source;
  const Span death = shop.database.sites[kLimbo].source;
  const auto lives = static_cast<Value>(shop.database.obituaries.size());
  world.endings = {
      {.id = "out-of-lives", .when = {equals(shop.layout.deaths, lives, death)}, .source = death},
      {.id = "gave-up", .when = {equals(shop.layout.gave_up, 1, death)}, .source = death}};
  // The game still asks its question after the last death, but either answer loses.
  world.endings.push_back(
      {.id = "last-death",
       .when = {equals(shop.layout.deaths, lives - 1, death), equals(shop.layout.asked, kAnotherLife, death)},
       .source = death});
  if (!world.subgoals.empty()) world.endings.push_back(std::move(win));
}

void add_assumptions(Workshop& shop) {
  std::vector<std::string>& said = shop.world.assumptions;
  if (shop.database.site("LOC_MISTHALL") || shop.database.marks_depth) {
    said.emplace_back(
        "dwarves never block or kill the player, and bring no axe (errs towards winnable, and "
        "leaves out what a death at their hands can lose)");
  }
  if (shop.object("OGRE") != nullptr)
    said.emplace_back(
        "a dwarf may always be there to scare the ogre (errs towards winnable: he comes only by chance)");
  if (shop.game.hide_chest) {
    said.emplace_back(
        "the pirate may hide his chest whenever the player is deep in the cave (errs towards "
        "winnable), and steals nothing (errs either way, but his den must be reached anyway)");
  }
  if (shop.object("LAMP") != nullptr) said.emplace_back("the lamp never runs out (errs towards winnable)");
  if (shop.object("RESER") != nullptr) {
    said.emplace_back(
        "the player knows the reservoir's word without the bird (errs towards winnable for a "
        "player who must learn it)");
  }
  said.emplace_back(
      "the cave never closes (errs towards winnable: it closes soon after the last treasure is seen)");
  if (!shop.database.hints.empty())
    said.emplace_back("no hint is offered (cannot err: hints change only the score and the lamp's life)");
}

void add_features(Workshop& shop) {
  for (const LocationId id : shop.layout.sites) {
    const Site& site = shop.database.sites[id];
    // The closing puts the player there, and is left out.
    if (site.id == "LOC_NE" || site.id == "LOC_SW") continue;
    shop.world.features.push_back({.id = site.id,
                                   .description = fmt::format("the room {}", in_quotes(site.id)),
                                   .ways = shop.is_in(shop.layout.rooms[id]).any,
                                   .source = site.source});
  }
}

}  // namespace

World compile(Game& game, Complaints& complaints) {
  Workshop shop(game, complaints);
  // The file has no title, and one without the Hall of Mists is some other place.
  if (shop.database.site("LOC_MISTHALL")) shop.world.about.title = "Colossal Cave";
  add_travel(shop);
  add_handling(shop);
  add_puzzles(shop);
  add_answers(shop);
  add_pirate(shop);
  add_seeing(shop);
  add_endings(shop);
  add_assumptions(shop);
  add_features(shop);
  return std::move(shop.world);
}

}  // namespace clew::cave
