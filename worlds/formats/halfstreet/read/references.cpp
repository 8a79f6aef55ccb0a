#include <fmt/format.h>

#include <cmath>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/read/loader.hpp"

namespace clew::halfstreet {
namespace {

/// A file that did not give its id may be the one that a name means.
template <class Thing>
bool may_have(const Things<Thing>& things, const Name& name) {
  return name.id.empty() || things.find("") || things.find(name.id);
}

class References {
 public:
  References(const Vault& vault, DiagnosticLog& log) : vault_(vault), log_(log) {
    for (const Recipe& recipe : vault.recipes) {
      if (recipe.counted_item) counted_.insert(recipe.counted_key);
    }
  }

  void check() {
    refuse_duplicates(vault_.rooms);
    refuse_duplicates(vault_.items);
    refuse_duplicates(vault_.encounters);
    refuse_duplicates(vault_.finales);
    refuse_duplicates(vault_.recipes);
    look_up(vault_.rooms, vault_.start);
    std::set<std::string> held;
    for (const Name& item : vault_.inventory) {
      look_up(vault_.items, item);
      if (!held.insert(item.id).second)
        log_.error(item.at, "duplicate-id",
                   fmt::format("{} is held twice, which clew cannot model", in_quotes(item.id)));
    }
    for (const Name& ending : vault_.priority) look_up(vault_.finales, ending);
    for (const Room& room : vault_.rooms) check(room);
    for (const Item& item : vault_.items) {
      check_counts(item.initial);
      if (std::ranges::all_of(item.phrases,
                              [](const std::string& phrase) { return phrase != as_typed(phrase); }) &&
          !item.phrases.empty()) {
        log_.warn(item.name.at, "untypable",
                  fmt::format("none of the names of {} can be typed", in_quotes(item.name.id)),
                  "the game puts a line in lower case, but not a name");
      }
    }
    for (const Encounter& encounter : vault_.encounters) {
      if (encounter.retreat) look_up(vault_.rooms, *encounter.retreat, "a retreat leads nowhere");
      check_counts(encounter.flags);
      for (const Transition* one : encounter.transitions()) check(*one, encounter);
    }
    bool has_maze = false;
    for (const Recipe& recipe : vault_.recipes) {
      check_counts(recipe.flags);
      for (const Name& item : joined(recipe.required(), recipe.consumes)) look_up(vault_.items, item);
      if (recipe.counted_item) look_up(vault_.items, *recipe.counted_item);
      if (!recipe.maze) continue;
      for (const Name* room : {&recipe.maze->destination, &recipe.maze->wake, &recipe.maze->reset})
        look_up(vault_.rooms, *room);
      if (std::exchange(has_maze, true))
        log_.error(recipe.name.at, "duplicate-id", "only one action may have the handler 'drunk-transition'");
    }
  }

 private:
  template <class Thing>
  void refuse_duplicates(const Things<Thing>& things) {
    for (const Thing& thing : things) {
      const Thing& first = things[things.of(thing.name)];
      if (&first == &thing || thing.name.id.empty()) continue;
      log_.error(thing.name.at, "duplicate-id",
                 fmt::format("there is already a{} {} {}", *things.noun == 'r' ? "" : "n", things.noun,
                             in_quotes(thing.name.id)),
                 "the other is in " + log_.file(first.name.at).path());
    }
  }

  /// An unknown name is an error, unless the game lets it through with some `result`.
  template <class Thing>
  void look_up(const Things<Thing>& things, const Name& name, const std::string& result = "") {
    log_.heed_limits();
    if (may_have(things, name)) return;
    const std::string code = fmt::format("unknown-{}", things.noun);
    const std::string lack = fmt::format("there is no {} {}", things.noun, in_quotes(name.id));
    const std::string hint = log_.suggest(name.id, things.ids.names());
    result.empty() ? log_.error(name.at, code, lack, hint)
                   : log_.warn(name.at, code, lack + ", so " + result, hint);
  }

  void check(const Room& room) {
    for (const Name& item : room.items) look_up(vault_.items, item);
    if (room.encounter) look_up(vault_.encounters, *room.encounter);
    for (const auto& exit : room.exits) {
      if (exit) look_up(vault_.rooms, exit->to);
      if (!exit || !exit->lock || may_have(vault_.items, *exit->lock) || flags_.contains(exit->lock->id))
        continue;
      std::string hint = log_.suggest(exit->lock->id, vault_.items.ids.names());
      if (hint.empty()) hint = log_.suggest(exit->lock->id, {flags_.begin(), flags_.end()});
      if (hint.empty()) hint = "a flag must appear in some 'onResolved.setFlags', 'setsFlags' or 'whenFlags'";
      log_.error(exit->lock->at, "unknown-lock",
                 fmt::format("the lock {} is neither an item nor a flag", in_quotes(exit->lock->id)), hint);
    }
  }

  void check(const Transition& one, const Encounter& encounter) {
    check_counts(one.flags);
    const auto spells_it = [&](const auto& verb) {
      return verb.first == one.verb.id && !verb.second.empty();
    };
    if (!one.verb.id.empty() && !vault_.grammar.verbs.empty() &&
        std::ranges::none_of(vault_.grammar.verbs, spells_it))
      log_.warn(one.verb.at, "untypable",
                fmt::format("parser.md gives no spelling of the verb {}", in_quotes(one.verb.id)));
    if (const auto item = one.target ? vault_.items.find(one.target->id) : std::nullopt;
        item && vault_.items[*item].takeable && one.target->id != encounter.name.id &&
        (!one.item || one.item->id != one.target->id)) {
      log_.warn(one.target->at, "remote-target",
                fmt::format("with 'it', this can fire while {} is elsewhere", in_quotes(one.target->id)),
                "if it 'requires' the item, it cannot, and the vault is far quicker to check");
    }
    if (one.item) look_up(vault_.items, *one.item, "this transition can never fire");
    if (one.target && !may_have(vault_.encounters, *one.target))
      look_up(vault_.items, *one.target, "this transition can never fire");
    const std::string& to = one.to.id;
    if (!to.empty() && to != "resolved" && to != "failed" && !encounter.phases.find(to)) {
      log_.warn(
          one.to.at, "unknown-phase",
          fmt::format("there is no phase {}, so the encounter can never resolve after this", in_quotes(to)));
    }
    if (!one.flags.empty() && to != "resolved") {
      log_.warn(one.flags.front().at, "unused-field",
                "the game sets a transition's flags only if it goes to 'resolved'");
    }
  }

  void check_counts(const Settings& settings) {
    for (const Setting& setting : settings) {
      const double* number = std::get_if<double>(&setting.value.value);
      if (number != nullptr && counted_.contains(setting.key) && std::abs(*number) > kLongestCount) {
        log_.error(
            setting.at, "too-large",
            fmt::format("clew counts {} only up to {}", in_quotes(setting.key), with_commas(kLongestCount)));
      }
    }
  }

  const Vault& vault_;
  DiagnosticLog& log_;
  std::set<std::string> flags_ = lock_flags(vault_);
  std::set<std::string> counted_{"uses", "drunkMoves", vault_.light.burn};
};

}  // namespace

std::set<std::string> lock_flags(const Vault& vault) {
  std::set<std::string> names;
  const auto note = [&](const Settings& flags) {
    for (const Setting& flag : flags) names.insert(flag.key);
  };
  for (const Encounter& encounter : vault.encounters) note(encounter.flags);
  for (const Recipe& recipe : vault.recipes) note(recipe.flags);
  for (const Finale& finale : vault.finales) note(finale.flags);
  return names;
}

void check_references(const Vault& vault, DiagnosticLog& log) { References(vault, log).check(); }

void fill_gaps(Vault& vault) {
  const auto ensure = [&](const Name& room) {
    if (!vault.rooms.find(room.id)) vault.rooms.add({.name = room, .title = room.id, .is_phantom = true});
  };
  for (const Encounter& encounter : vault.encounters) {
    if (encounter.retreat) ensure(*encounter.retreat);
  }
  if (std::ranges::any_of(vault.recipes, [](const Recipe& recipe) { return recipe.maze.has_value(); }))
    return;
  // The game's engine has these names built in.
  const auto bottle = vault.items.find("whiskey");
  if (!bottle && !contains(vault.assignments(), "drunk", &Setting::key)) return;
  const Span at = bottle ? vault.items[*bottle].name.at : vault.start.at;
  Recipe drink{.name = {"drink", at},
               .verbs = {"drink"},
               .maze = Maze{{"drunk-hall", at}, {"foyer", at}, {"kitchen", at}, 20}};
  if (bottle) drink.consumes = drink.held = {{"whiskey", at}};
  drink.has_consumes = bottle.has_value();
  ensure(drink.maze->destination);
  ensure(drink.maze->wake);
  vault.recipes.add(std::move(drink));
}

}  // namespace clew::halfstreet
