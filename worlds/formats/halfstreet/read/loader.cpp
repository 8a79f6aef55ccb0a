#include "worlds/formats/halfstreet/read/loader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <climits>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/read/fields.hpp"
#include "worlds/formats/halfstreet/read/replies.hpp"
#include "worlds/formats/halfstreet/read/ui_fields.hpp"

namespace clew::halfstreet {
namespace {

const Words& all_verbs() {
  static const Words kVerbs{"go",   "look",  "examine",    "take",   "drop",      "use",  "open", "close",
                            "read", "light", "extinguish", "attack", "inventory", "wait", "hold", "push",
                            "pull", "cut",   "play",       "listen", "pour",      "drink"};
  return kVerbs;
}

/// JavaScript's String() of a value.
std::string stringified(const Node& node) {
  if (node.kind == Node::Kind::object) return "[object Object]";
  if (node.kind != Node::Kind::array) return node.text;
  std::vector<std::string> items;
  for (const Node& item : node.children)
    items.push_back(item.kind == Node::Kind::null ? "" : stringified(item));
  return fmt::format("{}", fmt::join(items, ","));
}

/// Reads one note into the vault.
class Loader {
 public:
  Loader(Vault& vault, Note note, DiagnosticLog& log) : vault_(vault), note_(std::move(note)), fields_(log) {}

  void game() {
    vault_.about = {.id = fields_.text(needed("id")), .title = fields_.text(needed("title"))};
    vault_.about.intro = fields_.text(needed("description"));
    vault_.start = needed_name(top_, "startingRoom");
    vault_.inventory = fields_.names(optional("startingInventory"));
    vault_.priority = fields_.names(needed("endingPriority"), false);
    fields_.whole(optional("transcriptCap"), 1, INT_MAX, 0);
    needed_section("opening-art");
    vault_.help = needed_section("help");
    vault_.ended = needed_section("ended");
  }

  void parser() {
    Grammar& grammar = vault_.grammar;
    grammar.source = note_.start;
    const Node* directions = fields_.object(needed("directions"));
    for (std::size_t i = 0; i < kDirections.size(); ++i)
      grammar.directions.at(i) = words(fields_.needed(directions, kDirections.at(i)), false);
    for (const Node& direction : fields_.members(directions))
      fields_.one_of(Name{direction.key, direction.key_span}, {kDirections.begin(), kDirections.end()},
                     "a direction");
    grammar.prepositions = words(needed("prepositions"), false);
    grammar.stop_words = words(optional("stopWords"), true);
    for (std::string& verb : chosen(optional("noTargetVerbs"), all_verbs(), "a verb", true))
      grammar.bare_verbs.insert(std::move(verb));
    for (std::string& verb :
         chosen(optional("metaVerbs"), {"restart", "undo", "hint", "save", "quit", "theme"}, "a meta verb",
                true))
      grammar.meta_verbs.insert(std::move(verb));
    for (const Node& verb : fields_.members(needed("verbs"))) {
      fields_.one_of(Name{verb.key, verb.key_span}, all_verbs(), "a verb");
      grammar.verbs.emplace_back(verb.key, words(&verb, false));
    }
  }

  void room() {
    Room room{own_id(), fields_.text(needed("title"))};
    for (std::size_t i = 0; i < kDirections.size(); ++i)
      room.exits.at(i) = exit(fmt::format("exit{}", "NSEWUD"[i]));
    room.items = fields_.names(optional("items"));
    room.encounter = fields_.any_string(Fields::unless_null(optional("encounter")));
    if (room.encounter && room.encounter->id.empty()) room.encounter.reset();
    room.safe = fields_.truth(optional("safe"));
    std::string first = needed_section("first-visit");
    room.description = vault_.prose.add({std::move(first), needed_section("revisit")});
    room.examined = needed_section("examined");
    vault_.rooms.push_back(std::move(room));
  }

  void item() {
    Item item{own_id(), fields_.text(needed("short"))};
    for (Name& phrase : fields_.names(needed("names"), false)) item.phrases.push_back(std::move(phrase.id));
    const Node* takeable = needed("takeable");
    item.takeable = fields_.truth(takeable);
    item.takeable_at = takeable != nullptr ? takeable->key_span : note_.start;
    item.lightable = fields_.truth(optional("lightable"));
    item.lighter = fields_.truth(optional("lighter"));
    item.initial = fields_.settings(optional("initialState"), true);
    const Node* uses = optional("lighterUses");
    fields_.whole(uses, 0, INT_MAX, 0);
    if (uses != nullptr && std::ranges::count(item.initial, "uses", &Setting::key) == 0) {
      log().warn(uses->key_span, "unused-field",
                 "the game never reads 'lighterUses', so this lighter never runs out",
                 "give it 'uses' under 'initialState'");
    }
    if (note_.preamble.empty() && is_sound())
      log().error(note_.start, "missing-section", "an item needs a description before its first section");
    only_sections({"read", "lit", "extinguished", "lighter-empty"});
    item.description = vault_.prose.add({note_.preamble});
    if (fields_.truth(optional("readable"))) item.read = vault_.prose.add({needed_prose("read")});
    item.lit = section("lit");
    item.extinguished = section("extinguished");
    item.empty = section("lighter-empty");
    vault_.items.push_back(std::move(item));
  }

  void encounter() {
    Encounter encounter{own_id()};
    std::string spaced = encounter.name.id;
    std::ranges::replace(spaced, '-', ' ');
    encounter.phrases = {spaced, encounter.name.id};
    for (Name& alias : fields_.names(optional("aliases"))) encounter.phrases.push_back(std::move(alias.id));
    needed_name(top_, "startsIn");
    const Node* phases = fields_.object(needed("phases"));
    Words known;
    for (const Node& node : fields_.members(phases)) {
      known.emplace_back(node.key);
      Phase phase{{node.key, node.key_span}};
      fields_.refuse_reserved(phase.name);
      if (node.key.empty()) log().error(node.key_span, "wrong-type", "a phase needs a name");
      phase.description = narration(fields_.needed(fields_.object(&node), "description"));
      for (const Node& one : fields_.list(node.find("transitions")))
        phase.transitions.push_back(transition(fields_.object(&one)));
      encounter.phases.push_back(std::move(phase));
    }
    encounter.initial = needed_name(top_, "initialPhase");
    if (phases != nullptr && !encounter.initial.id.empty())
      fields_.one_of(encounter.initial, known, "one of the phases");
    const Node* resolved = fields_.object(optional("onResolved"));
    encounter.flags = fields_.settings(Fields::optional(resolved, "setFlags"), false);
    const Node* unlocks = Fields::optional(resolved, "unlockExits");
    const std::span<const Node> unlocked = fields_.list(unlocks);
    for (const Node& one : unlocked) {
      const Node* exit = fields_.object(&one);
      needed_name(exit, "room");
      fields_.one_of(fields_.name(fields_.needed(exit, "direction")),
                     {kDirections.begin(), kDirections.end()}, "a direction");
    }
    if (!unlocked.empty()) {
      log().warn(unlocks->key_span, "unused-field", "the game never reads 'unlockExits'",
                 "set a flag here, and name it in the exit's lock");
    }
    if (const Node* failed = fields_.object(optional("onFailed"))) {
      encounter.retreat = needed_name(failed, "retreatTo");
      encounter.retreat_text = narration(fields_.needed(failed, "narration"));
    }
    encounter.wrong_verb_text = narration(optional("defaultWrongVerbNarration"));
    vault_.encounters.push_back(std::move(encounter));
  }

  void finale() {
    const Node* id = optional("id");
    Name name{is_sound() ? "undefined" : "", note_.start};
    if (id != nullptr) {
      name = {stringified(*id), id->span};
      if (id->has_gaps) fields_.name(id);
      fields_.refuse_reserved(name);
      if (name.id.empty()) log().error(id->span, "wrong-type", "'id' must not be empty");
    } else if (is_sound()) {
      log().warn(note_.start, "missing-key",
                 "the field 'id' is missing, so the game calls this ending 'undefined'");
    }
    vault_.finales.push_back(
        {std::move(name), fields_.settings(optional("whenFlags"), true), note_.preamble});
  }

  void recipe() {
    Recipe recipe{own_id(), chosen(needed("verbs"), all_verbs(), "a verb", false)};
    const Node* needs = fields_.object(optional("requires"));
    recipe.held = fields_.names(Fields::optional(needs, "allHeld"), false);
    recipe.visible = fields_.names(Fields::optional(needs, "allVisibleOrHeld"), false);
    if (const Node* consumes = fields_.object(optional("consumes")))
      recipe.consumes = fields_.names(consumes->find("inventory"));
    if (const Node* counted = fields_.object(optional("decrements"))) {
      recipe.counted_item = needed_name(counted, "item");
      recipe.counted_key = needed_name(counted, "stateKey").id;
    }
    recipe.flags = fields_.settings(optional("setsFlags"), true);
    only_sections(
        {"success", "spent", "missingRequired", "secretFoundPassOut", "tooManyMovesPassOut", "reset"});
    needed_prose("success");
    if (const Node* handler = optional("handler")) {
      fields_.one_of(fields_.name(handler), {"drunk-transition"}, "a handler");
      const Node* maze = fields_.object(needed("drunkTransition"));
      recipe.maze = Maze{needed_name(maze, "destinationRoom"), needed_name(maze, "wakeRoom"),
                         needed_name(maze, "resetRoom"),
                         fields_.whole(fields_.needed(maze, "maxMoves"), 1, kLongestCount, 1)};
      for (const char* name : {"secretFoundPassOut", "tooManyMovesPassOut", "reset"}) needed_prose(name);
    } else if (const Node* maze = optional("drunkTransition")) {
      log().error(maze->key_span, "missing-key", "'drunkTransition' needs 'handler: drunk-transition'");
    }
    for (const auto& [name, text] : note_.sections) recipe.texts[name] = vault_.prose.add({text.text});
    vault_.recipes.push_back(std::move(recipe));
  }

  void light() {
    Light& light = vault_.light;
    light.enabled = fields_.truth(optional("enabled"), true);
    fields_.one_of(fields_.name(optional("handler")), {"light"}, "the handler of light");
    const Node* ui = fields_.object(optional("ui"));
    fields_.truth(Fields::optional(ui, "meter"));
    fields_.word(Fields::optional(ui, "icon"));
    light.max_turns = fields_.whole(optional("maxTurns"), 1, kLongestCount, light.max_turns);
    if (const Node* node = optional("burnOn")) {
      const std::vector<std::string> events =
          chosen(node, {"move", "wait"}, "something that burns a flame", true);
      light.burns_on_move = has_word(events, "move");
      light.burns_on_wait = has_word(events, "wait");
    }
    const Node* keys = fields_.object(optional("stateKeys"));
    if (const auto lit = fields_.word(Fields::optional(keys, "lit"))) light.lit = lit->id;
    if (const auto burn = fields_.word(Fields::optional(keys, "burn"))) light.burn = burn->id;
    if (light.lit == light.burn)
      log().error(keys->key_span, "duplicate-id", "'lit' and 'burn' need keys of their own");
    only_sections(light_sections());
    take_replies();
  }

  void resolve() {
    Resolve& resolve = vault_.resolve;
    const Words levels(kLevels.begin(), kLevels.end());
    resolve.enabled = fields_.truth(optional("enabled"), true);
    fields_.one_of(fields_.name(optional("handler")), {"resolve"}, "the handler of resolve");
    if (optional("ladder") != nullptr) resolve.ladder.clear();
    for (const Name& rung : fields_.names(optional("ladder"), false)) {
      const auto level = fields_.one_of(rung, levels, "a level of resolve");
      if (level && std::ranges::count(resolve.ladder, *level) > 0)
        log().error(rung.at, "duplicate-id", in_quotes(rung.id) + " is in the ladder twice");
      if (level) resolve.ladder.push_back(*level);
    }
    resolve.wrong_verb_cost = fields_.whole(optional("wrongVerbCost"), 0, 2, 1);
    resolve.recovery = fields_.whole(Fields::optional(fields_.object(optional("safeRooms")), "recoverySteps"),
                                     0, INT_MAX, 1);
    const Node* failure = fields_.object(optional("failure"));
    const auto read_level = [&](const char* key, Value& level) {
      const Node* node = Fields::optional(failure, key);
      level = fields_.one_of(fields_.name(node), levels, "a level of resolve").value_or(level);
      if (resolve.ladder.empty() || std::ranges::count(resolve.ladder, level) > 0) return;
      log().error((node != nullptr ? node : optional("ladder"))->span, "unknown-word",
                  fmt::format("'{}' is '{}', which is not in the ladder", key, kLevels.at(level)));
    };
    read_level("retreatAt", resolve.retreat_at);
    read_level("afterRetreat", resolve.after_retreat);
  }

  void messages() {
    only_sections(message_sections());
    take_replies();
  }

  void ui() { check_ui_fields(note_.fields, fields_); }

 private:
  void take_replies() {
    for (const auto& [name, section] : note_.sections) {
      if (const auto reply = vault_.replies.find(reply_name(name)); reply != vault_.replies.end())
        vault_.prose[reply->second].first = section.text;
    }
  }

  DiagnosticLog& log() { return fields_.log(); }
  [[nodiscard]] bool is_sound() const { return top_->kind == Node::Kind::object; }
  const Node* needed(std::string_view key) { return fields_.needed(top_, key); }
  [[nodiscard]] const Node* optional(std::string_view key) const { return top_->find(key); }
  Name needed_name(const Node* object, std::string_view key) {
    return fields_.name(fields_.needed(object, key)).value_or(Name{"", note_.start});
  }

  Name own_id() {
    Name id = needed_name(top_, "id");
    fields_.refuse_reserved(id);
    return id;
  }

  std::vector<std::string> words(const Node* node, bool may_be_empty) {
    std::vector<std::string> found;
    for (const Node& one : fields_.list(node, may_be_empty)) {
      if (const auto word = fields_.word(&one)) found.push_back(as_typed(word->id));
    }
    return found;
  }

  std::vector<std::string> chosen(const Node* node, const Words& allowed, std::string_view noun,
                                  bool may_be_empty) {
    std::vector<std::string> found;
    for (const Name& word : fields_.names(node, may_be_empty)) {
      if (fields_.one_of(word, allowed, noun)) found.push_back(word.id);
    }
    return found;
  }

  std::string needed_section(std::string_view name) {
    const auto found = note_.sections.find(name);
    if (found != note_.sections.end()) return found->second.text;
    if (is_sound())
      log().error(note_.start, "missing-section", fmt::format("the section '## {}' is missing", name));
    return "";
  }

  std::string needed_prose(std::string_view name) {
    if (const auto found = note_.sections.find(name);
        found != note_.sections.end() && found->second.text.empty())
      log().error(found->second.heading, "missing-section",
                  fmt::format("the section '## {}' must not be empty", name));
    return needed_section(name);
  }

  std::optional<ProseId> section(std::string_view name) {
    const auto found = note_.sections.find(name);
    return found == note_.sections.end() ? std::nullopt
                                         : std::optional(vault_.prose.add({found->second.text}));
  }

  void only_sections(const Words& allowed) {
    for (const auto& [name, text] : note_.sections)
      fields_.one_of(Name{name, text.heading}, allowed, "a section of this kind of file");
  }

  std::optional<ProseId> narration(const Node* node) {
    const auto name = fields_.name(node);
    const auto prose = name ? section(name->id) : std::nullopt;
    if (name && !prose) {
      Words known;
      for (const auto& [other, text] : note_.sections) known.emplace_back(other);
      log().error(name->at, "missing-section",
                  fmt::format("this file has no section {}", in_quotes(name->id)),
                  log().suggest(name->id, known));
    }
    return prose;
  }

  std::optional<Exit> exit(const std::string& key) {
    const Node* field = needed(key);
    const auto to = fields_.name(Fields::unless_null(field));
    const Node* lock = optional(key + "Requires");
    const Node* text = optional(key + "LockedText");
    auto locked_text = fields_.any_string(text);
    if (!to) {
      fields_.any_string(lock);
      return std::nullopt;
    }
    if ((lock == nullptr) != (text == nullptr)) {
      log().error((lock != nullptr ? lock : text)->key_span, "missing-key",
                  fmt::format("a lock needs both '{0}Requires' and '{0}LockedText'", key));
    }
    Exit exit{*to, fields_.name(lock)};
    if (locked_text) exit.locked_text = vault_.prose.add({std::move(locked_text->id)});
    if (!note_.is_flow) exit.key = field->key_span;
    return exit;
  }

  Transition transition(const Node* node) {
    Transition one{needed_name(node, "verb"), fields_.name(Fields::optional(node, "target"))};
    if (!one.verb.id.empty() && !fields_.one_of(one.verb, all_verbs(), "a verb")) one.verb.id.clear();
    for (const char* chip : {"chipLabel", "chipCommand"}) fields_.name(Fields::optional(node, chip));
    if (one.target && one.target->id == "*") one.target.reset();
    if (const Node* needs = fields_.object(Fields::optional(node, "requires"))) {
      one.item = needed_name(needs, "item");
      one.state = fields_.settings(needs->find("state"), false);
    }
    one.to = needed_name(node, "to");
    one.cost = fields_.whole(Fields::optional(node, "resolveCost"), 0, 2, 0);
    one.flags = fields_.settings(Fields::optional(node, "setFlags"), false);
    one.narration = narration(fields_.needed(node, "narration"));
    return one;
  }

  Vault& vault_;
  const Note note_;
  const Node* top_ = &note_.fields;
  Fields fields_;
};

struct NoteKind {
  std::string_view prefix;
  void (Loader::*read)();
  NoteStyle style;
};

// The replies of light.md come after those of messages.md, and so win.
constexpr std::array kNoteKinds{
    NoteKind{"game.md", &Loader::game},
    NoteKind{"parser.md", &Loader::parser, {.has_sections = false}},
    NoteKind{"ui.md", &Loader::ui, {.has_sections = false}},
    NoteKind{"messages.md", &Loader::messages, {.ignores_list = true}},
    NoteKind{"mechanics/light.md", &Loader::light},
    NoteKind{"mechanics/resolve.md", &Loader::resolve, {.has_sections = false}},
    NoteKind{"rooms/", &Loader::room},
    NoteKind{"items/", &Loader::item, {.has_description = true}},
    NoteKind{"encounters/", &Loader::encounter},
    NoteKind{
        "endings/", &Loader::finale, {.has_sections = false, .unwraps_links = false, .ignores_list = true}},
    NoteKind{"actions/", &Loader::recipe}};

bool needs_no_fields(std::string_view place) {
  return place.starts_with("mechanics/") || place == "messages.md";
}

}  // namespace

Vault load_vault(std::span<const std::string> places, DiagnosticLog& log) {
  Vault vault;
  add_stock_replies(vault);
  // The game refuses a vault with a byte-order mark, unless it is only on files that need no fields.
  bool is_refused = false;
  for (std::uint32_t file = 0; file < places.size(); ++file)
    is_refused |= log.file({.file = file}).had_byte_order_mark() && !needs_no_fields(places[file]);
  for (NoteKind kind : kNoteKinds) {
    kind.style.heeds_mark = !is_refused;
    for (std::uint32_t file = 0; file < places.size(); ++file) {
      if (!places[file].starts_with(kind.prefix)) continue;
      log.heed_limits();
      Loader loader(vault, read_note(file, kind.style, log), log);
      (loader.*kind.read)();
    }
  }
  return vault;
}

}  // namespace clew::halfstreet
