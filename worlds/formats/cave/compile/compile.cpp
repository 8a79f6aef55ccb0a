// The rules that no command owns: the two questions, the pirate, seeing, and the endings.

#include "support/text.hpp"
#include "worlds/formats/cave/compile/rule_builder.hpp"

namespace clew::cave {

Steps Compiler::slaying_the_dragon() {
  cite("DRAGON");
  if (!exists("DRAGON")) return {};
  Steps steps = change("DRAGON", "DRAGON_DEAD") + become("RUG", "RUG_FLOOR");
  const std::optional<Value> middle = room("LOC_SECRET5");
  if (!middle) return steps;
  extend(steps, remove("RUG", middle) + put("BLOOD", middle));
  // The two ends of its canyon become one room.
  const When ends = is_at_either_end("DRAGON");
  for (const ObjectId id : portables()) {
    const std::string& name = database.objects[id].id;
    if (name == "RUG" || ends.empty()) continue;
    const Test is_there = among(*layout.things[id].place, ends[0][0].values, source);
    extend(steps, where(just(is_there), put(name, middle)));
  }
  return steps + set(layout.room, *middle);
}

Steps Compiler::coming_back_to_life() {
  source = database.sites[kLimbo].source;
  Steps steps;
  for (Value deaths = 0; deaths < database.obituaries.size(); ++deaths) {
    extend(steps, where(has(layout.deaths, deaths), tell(database.obituaries[deaths].yes_response)));
  }
  extend(steps, where(carried("LAMP"), become("LAMP", "LAMP_DARK") + put("LAMP", room("LOC_START"))));
  // What falls last is listed first.
  std::vector<ObjectId> falling = portables();
  std::ranges::reverse(falling);
  for (const ObjectId id : falling) {
    const std::string& name = database.objects[id].id;
    if (name != "LAMP") extend(steps, where(carried(name), put_here(name)));
  }
  return steps + count(layout.deaths, 1) + set(layout.held, 0) + set(layout.room, room("LOC_BUILDING"));
}

void Compiler::add_answers() {
  const VariableId asked = layout.asked;
  const Steps slain = slaying_the_dragon();
  const Steps reborn = coming_back_to_life();
  const Steps answered = set(asked, kNoQuestion);
  const When is_asked = just(among(asked, {kBareHands, kAnotherLife}, source));
  game.yes = add_action("yes", is_asked,
                        {{has(asked, kBareHands), slain + answered, std::nullopt, "slaying the dragon"},
                         {has(asked, kAnotherLife), reborn + answered, std::nullopt, "another life"}});
  game.no = add_action("no", is_asked,
                       {{has(asked, kBareHands), speak("NASTY_DRAGON") + answered},
                        {has(asked, kAnotherLife), speak("OK_MAN") + set(layout.gave_up, 1) + answered}});
  for (const ActionId id : {game.yes, game.no}) world.actions[id].is_answer = true;
}

void Compiler::add_pirate() {
  cite("CHEST");
  const std::optional<Value> den = room(database.pirate_den());
  const When roams = is_where([&](const Site& site) {
    return site.is_deep && !site.bars_pirate && site.id != database.pirate_den();
  });
  if (!den || roams.empty() || !exists("CHEST") || home_of("CHEST")) return;
  game.hide_chest = add_action(
      "(the pirate hides his chest)", roams & has(layout.chest_hidden, 0),
      {{always(), put("CHEST", den) + put("MESSAG", room("LOC_DEADEND13")) + set(layout.chest_hidden, 1)}});
  world.actions[*game.hide_chest].automatic = true;
}

/// Only for gems does it matter to a rule. One that is unseen has not been moved by the player.
void Compiler::add_seeing() {
  for (const ObjectId id : portables()) {
    const Object& gem = database.objects[id];
    const std::optional<Value> home = layout.rooms[gem.place];
    if (!layout.things[id].is_gem || !home) continue;
    source = gem.source;
    const When is_light = database.sites[gem.place].is_lit ? always() : lamp_shines();
    extend(world.after_move,
           where(is_in(home) & gem_is(gem.id, kGemUnseen) & is_light, set_gem(gem.id, kGemLoose)));
  }
}

void Compiler::add_endings() {
  Ending win{
      .id = "home", .won = true, .epilogue = world.epilogues.add({"Every treasure is in the building."})};
  for (const ObjectId id : database.objects.ids()) {
    const Object& object = database.objects[id];
    if (!object.is_treasure) continue;
    if (object.inventory.empty()) {
      log.warn(object.source, "unused-field",
               in_quotes(object.id) + " has no inventory text, so it does not count as a treasure");
      continue;
    }
    source = object.source;
    When home = lies_in(object.id, room("LOC_BUILDING"));
    if (object.id == "VASE") home = home & is(object.id, "VASE_WHOLE");
    const Condition& when = home.front();
    world.subgoals.push_back({object.id, namer.name_of(id), when});
    extend(win.when, when);
  }
  win.source = database.sites.named("LOC_BUILDING").source;
  const Span death = database.sites[kLimbo].source;
  const auto lives = static_cast<Value>(database.obituaries.size());
  world.endings = {{.id = "out-of-lives", .when = {equals(layout.deaths, lives, death)}, .source = death},
                   {.id = "gave-up", .when = {equals(layout.gave_up, 1, death)}, .source = death}};
  // The game still asks its question after the last death, but either answer loses.
  world.endings.push_back(
      {.id = "last-death",
       .when = {equals(layout.deaths, lives - 1, death), equals(layout.asked, kAnotherLife, death)},
       .source = death});
  if (!world.subgoals.empty()) world.endings.push_back(std::move(win));
}

void Compiler::add_assumptions() {
  const auto assume = [&](bool applies, const char* sentence) {
    if (applies) world.assumptions.emplace_back(sentence);
  };
  assume(database.sites.find("LOC_MISTHALL") || database.marks_depth,
         "dwarves never block or kill the player, and bring no axe (errs towards winnable, and "
         "leaves out what a death at their hands can lose)");
  assume(exists("OGRE"),
         "a dwarf may always be there to scare the ogre (errs towards winnable: he comes only by chance)");
  assume(game.hide_chest.has_value(),
         "the pirate may hide his chest whenever the player is deep in the cave (errs towards "
         "winnable), and steals nothing (errs either way, but his den must be reached anyway)");
  assume(exists("LAMP"), "the lamp never runs out (errs towards winnable)");
  assume(exists("RESER"),
         "the player knows the reservoir's word without the bird (errs towards winnable for a "
         "player who must learn it)");
  assume(true,
         "the cave never closes (errs towards winnable: it closes soon after the last treasure is seen)");
  assume(!database.hints.empty(),
         "no hint is offered (cannot err: hints change only the score and the lamp's life)");
}

World Compiler::run() && {
  // The file has no title, and one without the Hall of Mists is some other place.
  if (database.sites.find("LOC_MISTHALL")) world.about.title = "Colossal Cave";
  for (const LocationId from : layout.sites) add_exits(from);
  add_lingering();
  add_handling();
  add_lights();
  add_locks();
  add_liquids();
  add_vase();
  add_rod();
  add_beasts();
  add_meals();
  add_chant();
  add_reservoir();
  add_rug();
  add_answers();
  add_pirate();
  add_seeing();
  add_endings();
  add_assumptions();
  for (const LocationId id : layout.sites) {
    const Site& site = database.sites[id];
    // The closing puts the player there, and is left out.
    if (site.id == "LOC_NE" || site.id == "LOC_SW") continue;
    world.features.push_back(room_feature(layout.room, *layout.rooms[id], site.id, site.source));
  }
  return std::move(world);
}

}  // namespace clew::cave
