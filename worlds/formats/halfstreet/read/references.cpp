#include "worlds/formats/halfstreet/read/references.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace clew::halfstreet {
namespace {

/// The ids of one kind of thing.
class Register {
 public:
  template <class List>
  Register(const List& things, const char* noun, DiagnosticLog& log) : noun_(noun), log_(log) {
    for (const auto& thing : things) {
      const Name& name = thing.name;
      // A file that did not give its id may be the one that a name means.
      has_gaps_ = has_gaps_ || name.id.empty();
      const auto [first, is_new] = places_.try_emplace(name.id, name.at);
      ids_.emplace_back(name.id);
      if (is_new || name.id.empty()) continue;
      log.error(name.at, "duplicate-id",
                fmt::format("there is already a{} {} {}", *noun == 'r' ? "" : "n", noun, in_quotes(name.id)),
                "the other is in " + log.file(first->second).path());
    }
  }

  [[nodiscard]] bool may_have(const Name& name) const {
    return has_gaps_ || name.id.empty() || places_.contains(name.id);
  }

  void require(const Name& name) const {
    if (!may_have(name)) log_.error(name.at, fmt::format("unknown-{}", noun_), lack(name), hint(name));
  }
  void expect(const Name& name, std::string_view result) const {
    log_.heed_limits();
    if (!may_have(name))
      log_.warn(name.at, fmt::format("unknown-{}", noun_), fmt::format("{}, so {}", lack(name), result),
                hint(name));
  }
  [[nodiscard]] std::string hint(const Name& name) const { return log_.suggest(name.id, ids_); }

 private:
  [[nodiscard]] std::string lack(const Name& name) const {
    return fmt::format("there is no {} {}", noun_, in_quotes(name.id));
  }

  const char* noun_;
  DiagnosticLog& log_;
  std::map<std::string, Span> places_;
  std::vector<std::string_view> ids_;
  bool has_gaps_ = false;
};

class References {
 public:
  References(const Vault& vault, DiagnosticLog& log)
      : vault_(vault),
        log_(log),
        rooms_(vault.rooms, "room", log),
        items_(vault.items, "item", log),
        encounters_(vault.encounters, "encounter", log),
        finales_(vault.finales, "ending", log),
        flags_(lock_flags(vault)),
        counted_{"uses", "drunkMoves", vault.light.burn} {
    const Register recipes(vault.recipes, "action", log);
    for (const Recipe& recipe : vault.recipes) {
      if (recipe.counted_item) counted_.insert(recipe.counted_key);
    }
  }

  void check() {
    rooms_.require(vault_.start);
    std::set<std::string> held;
    for (const Name& item : vault_.inventory) {
      items_.require(item);
      if (!held.insert(item.id).second)
        log_.error(item.at, "duplicate-id",
                   fmt::format("{} is held twice, which clew cannot model", in_quotes(item.id)));
    }
    for (const Name& ending : vault_.priority) finales_.require(ending);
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
    for (const Encounter& encounter : vault_.encounters) check(encounter);
    bool has_maze = false;
    for (const Recipe& recipe : vault_.recipes) {
      check(recipe);
      if (recipe.maze && std::exchange(has_maze, true))
        log_.error(recipe.name.at, "duplicate-id", "only one action may have the handler 'drunk-transition'");
    }
  }

 private:
  void check(const Room& room) {
    for (const Name& item : room.items) items_.require(item);
    if (room.encounter) encounters_.require(*room.encounter);
    for (const auto& exit : room.exits) {
      if (exit) rooms_.require(exit->to);
      if (!exit || !exit->lock || items_.may_have(*exit->lock) || flags_.contains(exit->lock->id)) continue;
      std::string hint = items_.hint(*exit->lock);
      if (hint.empty()) hint = log_.suggest(exit->lock->id, {flags_.begin(), flags_.end()});
      if (hint.empty()) hint = "a flag must appear in some 'onResolved.setFlags', 'setsFlags' or 'whenFlags'";
      log_.error(exit->lock->at, "unknown-lock",
                 fmt::format("the lock {} is neither an item nor a flag", in_quotes(exit->lock->id)), hint);
    }
  }

  void check(const Encounter& encounter) {
    if (encounter.retreat) rooms_.expect(*encounter.retreat, "a retreat leads nowhere");
    check_counts(encounter.flags);
    for (const Phase& phase : encounter.phases) {
      for (const Transition& one : phase.transitions) {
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
        if (one.item) items_.expect(*one.item, "this transition can never fire");
        if (one.target && !encounters_.may_have(*one.target))
          items_.expect(*one.target, "this transition can never fire");
        const std::string& to = one.to.id;
        if (!to.empty() && to != "resolved" && to != "failed" && !encounter.phases.find(to)) {
          log_.warn(one.to.at, "unknown-phase",
                    fmt::format("there is no phase {}, so the encounter can never resolve after this",
                                in_quotes(to)));
        }
        if (!one.flags.empty() && to != "resolved") {
          log_.warn(one.flags.front().at, "unused-field",
                    "the game sets a transition's flags only if it goes to 'resolved'");
        }
      }
    }
  }

  void check(const Recipe& recipe) {
    check_counts(recipe.flags);
    for (const Name& item : recipe.required()) items_.require(item);
    for (const Name& item : recipe.consumes.value_or(std::vector<Name>())) items_.require(item);
    if (recipe.counted_item) items_.require(*recipe.counted_item);
    if (!recipe.maze) return;
    for (const Name* room : {&recipe.maze->destination, &recipe.maze->wake, &recipe.maze->reset})
      rooms_.require(*room);
  }

  void check_counts(const Settings& settings) {
    for (const Setting& setting : settings) {
      const double* number = std::get_if<double>(&setting.value.value);
      if (number != nullptr && counted_.contains(setting.key) &&
          (*number > kLongestCount || *number < -kLongestCount)) {
        log_.error(
            setting.at, "too-large",
            fmt::format("clew counts {} only up to {}", in_quotes(setting.key), with_commas(kLongestCount)));
      }
    }
  }

  const Vault& vault_;
  DiagnosticLog& log_;
  Register rooms_;
  Register items_;
  Register encounters_;
  Register finales_;
  std::set<std::string> flags_;
  std::set<std::string> counted_;
};

bool anything_sets_drunk(const Vault& vault) {
  bool sets = false;
  for_each_assignment(vault, [&](const Setting& flag) { sets = sets || flag.key == "drunk"; });
  return sets;
}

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
    if (!vault.rooms.find(room.id))
      vault.rooms.push_back({.name = room, .title = room.id, .is_phantom = true});
  };
  for (const Encounter& encounter : vault.encounters) {
    if (encounter.retreat) ensure(*encounter.retreat);
  }
  if (std::ranges::any_of(vault.recipes, [](const Recipe& recipe) { return recipe.maze.has_value(); }))
    return;
  // The game's engine has these names built in.
  const auto bottle = vault.items.find("whiskey");
  if (!bottle && !anything_sets_drunk(vault)) return;
  const Span at = bottle ? vault.items[*bottle].name.at : vault.start.at;
  Recipe drink{.name = {"drink", at},
               .verbs = {"drink"},
               .maze = Maze{{"drunk-hall", at}, {"foyer", at}, {"kitchen", at}, 20}};
  if (bottle) drink.consumes = drink.held = {{"whiskey", at}};
  ensure(drink.maze->destination);
  ensure(drink.maze->wake);
  vault.recipes.push_back(std::move(drink));
}

}  // namespace clew::halfstreet
