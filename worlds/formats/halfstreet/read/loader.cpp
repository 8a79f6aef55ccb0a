#include "worlds/formats/halfstreet/read/loader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <climits>

#include "support/text.hpp"
#include "worlds/formats/halfstreet/read/fields.hpp"
#include "worlds/formats/halfstreet/read/note.hpp"
#include "worlds/formats/halfstreet/read/replies.hpp"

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

/// The name in messages.md for one in light.md: "already-lit" for "alreadyLit".
std::string reply_name(std::string_view section) {
  std::string name;
  for (const char c : section) {
    if (c != ascii_lower(c)) name += '-';
    name += ascii_lower(c);
  }
  return name;
}

/// Reads one note into the vault.
class Loader final : Fields {
 public:
  Loader(Vault& vault, Note note, DiagnosticLog& errors)
      : Fields(errors), vault_(vault), note_(std::move(note)) {}

  void game() {
    vault_.about = {.id = text(needed("id")), .title = text(needed("title"))};
    vault_.about.intro = text(needed("description"));
    vault_.start = needed_name(top_, "startingRoom");
    vault_.inventory = names(optional("startingInventory"));
    vault_.priority = names(needed("endingPriority"), false);
    whole(optional("transcriptCap"), 1, INT_MAX, 0);
    needed_section("opening-art");
    vault_.help = needed_section("help");
    vault_.ended = needed_section("ended");
  }

  void parser() {
    Grammar& grammar = vault_.grammar;
    grammar.source = note_.start;
    const Node* directions = object(needed("directions"));
    for (std::size_t i = 0; i < kDirections.size(); ++i)
      grammar.directions.at(i) = words(needed(directions, kDirections.at(i)), false);
    for (const Node& direction : members(directions))
      check_direction(Name{direction.key, direction.key_span});
    grammar.prepositions = words(needed("prepositions"), false);
    grammar.stop_words = words(optional("stopWords"), true);
    grammar.bare_verbs = chosen(optional("noTargetVerbs"), all_verbs(), "a verb");
    grammar.meta_verbs =
        chosen(optional("metaVerbs"), {"restart", "undo", "hint", "save", "quit", "theme"}, "a meta verb");
    for (const Node& verb : members(needed("verbs"))) {
      one_of(Name{verb.key, verb.key_span}, all_verbs(), "a verb");
      grammar.verbs.emplace_back(verb.key, words(&verb, false));
    }
  }

  void room() {
    Room room{own_id(), text(needed("title"))};
    for (std::size_t i = 0; i < kDirections.size(); ++i)
      room.exits.at(i) = exit(fmt::format("exit{}", "NSEWUD"[i]));
    room.items = names(optional("items"));
    room.encounter = name(unless_null(optional("encounter")), true);
    if (room.encounter && room.encounter->id.empty()) room.encounter.reset();
    room.safe = truth(optional("safe"));
    std::string first = needed_section("first-visit");
    room.description = vault_.prose.add({std::move(first), needed_section("revisit")});
    room.examined = needed_section("examined");
    vault_.rooms.add(std::move(room));
  }

  void item() {
    Item item{{own_id(), text(needed("short"))}};
    for (Name& phrase : names(needed("names"), false)) item.phrases.push_back(std::move(phrase.id));
    const Node* takeable = needed("takeable");
    item.takeable = truth(takeable);
    item.takeable_at = takeable != nullptr ? takeable->key_span : note_.start;
    item.lightable = truth(optional("lightable"));
    item.lighter = truth(optional("lighter"));
    item.initial = settings(optional("initialState"), true);
    const Node* uses = optional("lighterUses");
    whole(uses, 0, INT_MAX, 0);
    if (uses != nullptr && !contains(item.initial, "uses", &Setting::key)) {
      log().warn(uses->key_span, "unused-field",
                 "the game never reads 'lighterUses', so this lighter never runs out",
                 "give it 'uses' under 'initialState'");
    }
    if (note_.preamble.empty() && is_sound())
      log().error(note_.start, "missing-section", "an item needs a description before its first section");
    only_sections({"read", "lit", "extinguished", "lighter-empty"});
    item.description = vault_.prose.add({note_.preamble});
    if (truth(optional("readable"))) item.read = vault_.prose.add({needed_section("read", false)});
    item.lit = section("lit");
    item.extinguished = section("extinguished");
    item.empty = section("lighter-empty");
    vault_.items.add(std::move(item));
  }

  void encounter() {
    Encounter encounter{{own_id()}};
    encounter.brief = encounter.name.id;
    std::ranges::replace(encounter.brief, '-', ' ');
    encounter.phrases = {encounter.brief, encounter.name.id};
    for (Name& alias : names(optional("aliases"))) encounter.phrases.push_back(std::move(alias.id));
    needed_name(top_, "startsIn");
    const Node* phases = object(needed("phases"));
    for (const Node& node : members(phases)) {
      Phase phase{{node.key, node.key_span}};
      refuse_reserved(phase.name);
      if (node.key.empty()) log().error(node.key_span, "wrong-type", "a phase needs a name");
      phase.description = narration(needed(object(&node), "description"));
      for (const Node& one : list(node.find("transitions")))
        phase.transitions.push_back(transition(object(&one)));
      encounter.phases.add(std::move(phase));
    }
    encounter.initial = needed_name(top_, "initialPhase");
    if (phases != nullptr && !encounter.initial.id.empty())
      one_of(encounter.initial, encounter.phases.ids.names(), "one of the phases");
    const Node* resolved = object(optional("onResolved"));
    encounter.flags = settings(member_of(resolved, "setFlags"), false);
    const Node* unlocks = member_of(resolved, "unlockExits");
    const std::span<const Node> unlocked = list(unlocks);
    for (const Node& one : unlocked) {
      const Node* exit = object(&one);
      needed_name(exit, "room");
      check_direction(name(needed(exit, "direction")));
    }
    if (!unlocked.empty()) {
      log().warn(unlocks->key_span, "unused-field", "the game never reads 'unlockExits'",
                 "set a flag here, and name it in the exit's lock");
    }
    if (const Node* failed = object(optional("onFailed"))) {
      encounter.retreat = needed_name(failed, "retreatTo");
      encounter.retreat_text = narration(needed(failed, "narration"));
    }
    encounter.wrong_verb_text = narration(optional("defaultWrongVerbNarration"));
    vault_.encounters.add(std::move(encounter));
  }

  void finale() {
    const Node* id = optional("id");
    Name own{is_sound() ? "undefined" : "", note_.start};
    if (id != nullptr) {
      own = {stringified(*id), id->span};
      if (id->has_gaps) name(id);
      refuse_reserved(own);
      if (own.id.empty()) log().error(id->span, "wrong-type", "'id' must not be empty");
    } else if (is_sound()) {
      log().warn(note_.start, "missing-key",
                 "the field 'id' is missing, so the game calls this ending 'undefined'");
    }
    vault_.finales.add({std::move(own), settings(optional("whenFlags"), true), note_.preamble});
  }

  void recipe() {
    Recipe recipe{own_id(), chosen(needed("verbs"), all_verbs(), "a verb", false)};
    const Node* needs = object(optional("requires"));
    recipe.held = names(member_of(needs, "allHeld"), false);
    recipe.visible = names(member_of(needs, "allVisibleOrHeld"), false);
    const Node* consumes = object(optional("consumes"));
    recipe.consumes = names(member_of(consumes, "inventory"));
    recipe.has_consumes = consumes != nullptr;
    if (const Node* counted = object(optional("decrements"))) {
      recipe.counted_item = needed_name(counted, "item");
      recipe.counted_key = needed_name(counted, "stateKey").id;
    }
    recipe.flags = settings(optional("setsFlags"), true);
    only_sections(
        {"success", "spent", "missingRequired", "secretFoundPassOut", "tooManyMovesPassOut", "reset"});
    needed_section("success", false);
    if (const Node* handler = optional("handler")) {
      one_of(name(handler), {"drunk-transition"}, "a handler");
      const Node* maze = object(needed("drunkTransition"));
      recipe.maze =
          Maze{needed_name(maze, "destinationRoom"), needed_name(maze, "wakeRoom"),
               needed_name(maze, "resetRoom"), whole(needed(maze, "maxMoves"), 1, kLongestCount, 1)};
      for (const char* heading : {"secretFoundPassOut", "tooManyMovesPassOut", "reset"})
        needed_section(heading, false);
    } else if (const Node* maze = optional("drunkTransition")) {
      log().error(maze->key_span, "missing-key", "'drunkTransition' needs 'handler: drunk-transition'");
    }
    for (const auto& [heading, body] : note_.sections) recipe.texts[heading] = vault_.prose.add({body.text});
    vault_.recipes.add(std::move(recipe));
  }

  void light() {
    Light& light = vault_.light;
    light.enabled = truth(optional("enabled"), true);
    one_of(name(optional("handler")), {"light"}, "the handler of light");
    const Node* ui = object(optional("ui"));
    truth(member_of(ui, "meter"));
    word(member_of(ui, "icon"));
    light.max_turns = whole(optional("maxTurns"), 1, kLongestCount, light.max_turns);
    if (const Node* node = optional("burnOn")) {
      const auto events = chosen(node, {"move", "wait"}, "something that burns a flame");
      light.burns_on_move = events.contains("move");
      light.burns_on_wait = events.contains("wait");
    }
    const Node* keys = object(optional("stateKeys"));
    if (const auto lit = word(member_of(keys, "lit"))) light.lit = lit->id;
    if (const auto burn = word(member_of(keys, "burn"))) light.burn = burn->id;
    if (light.lit == light.burn)
      log().error(keys->key_span, "duplicate-id", "'lit' and 'burn' need keys of their own");
    only_sections({"useLighterWithWhat", "cannotLight", "alreadyLit", "notHelpful", "spent", "noLighter",
                   "cannotExtinguish", "notLit", "dropLit", "flameCatches", "flameDies"});
    take_replies();
  }

  void resolve() {
    Resolve& resolve = vault_.resolve;
    const Words levels(kLevels.begin(), kLevels.end());
    resolve.enabled = truth(optional("enabled"), true);
    one_of(name(optional("handler")), {"resolve"}, "the handler of resolve");
    if (optional("ladder") != nullptr) resolve.ladder.clear();
    for (const Name& entry : names(optional("ladder"), false)) {
      const auto level = one_of(entry, levels, "a level of resolve");
      if (level && contains(resolve.ladder, *level))
        log().error(entry.at, "duplicate-id", in_quotes(entry.id) + " is in the ladder twice");
      if (level) resolve.ladder.push_back(*level);
    }
    resolve.wrong_verb_cost = whole(optional("wrongVerbCost"), 0, 2, 1);
    resolve.recovery = whole(member_of(object(optional("safeRooms")), "recoverySteps"), 0, INT_MAX, 1);
    const Node* failure = object(optional("failure"));
    const auto read_level = [&](const char* key, Value& level) {
      const Node* node = member_of(failure, key);
      level = one_of(name(node), levels, "a level of resolve").value_or(level);
      if (resolve.ladder.empty() || contains(resolve.ladder, level)) return;
      log().error((node != nullptr ? node : optional("ladder"))->span, "unknown-word",
                  fmt::format("'{}' is '{}', which is not in the ladder", key, kLevels.at(level)));
    };
    read_level("retreatAt", resolve.retreat_at);
    read_level("afterRetreat", resolve.after_retreat);
  }

  void messages() {
    // The game has these too, but clew never says them.
    Words sections{"nothing-to-choose", "use-lighter-with-what", "unfinished-exit", "see-nothing",
                   "dont-see-anything"};
    for (const auto& reply : kStockReplies) sections.emplace_back(reply.first);
    only_sections(sections);
    take_replies();
  }

  /// Only what the game's loader refuses. None of it bears on play.
  void ui() {
    const auto check_address = [&](const Node* node) {
      const auto address = word(node);
      if (!address || address->id.find(':') != std::string::npos) return;
      log().error(address->at, "wrong-type", in_quotes(address->id) + " is not a whole address",
                  "begin it with 'https://'");
    };
    for (const char* key : {"pageTitle", "description"}) word(needed(key));
    for (const char* key : {"robots", "themeColor"}) word(optional(key));
    const Node* footer = object(needed("footer"));
    word(needed(footer, "copyright"));
    check_address(member_of(footer, "copyrightHref"));
    word(member_of(footer, "buildLabel"));
    truth(member_of(footer, "showBuild"));
    for (const Node& one : list(member_of(footer, "links"))) {
      const Node* link = object(&one);
      word(needed(link, "label"));
      check_address(needed(link, "href"));
    }
    const Node* features = object(optional("features"));
    for (const char* key : {"chips", "lightMeter", "typedEffect", "roomScroll"})
      truth(member_of(features, key));
  }

 private:
  void take_replies() {
    for (const auto& [heading, body] : note_.sections) {
      if (const auto reply = vault_.replies.find(reply_name(heading)); reply != vault_.replies.end())
        vault_.prose[reply->second].first = body.text;
    }
  }

  using Fields::needed;
  [[nodiscard]] bool is_sound() const { return top_->kind == Node::Kind::object; }
  const Node* needed(std::string_view key) { return needed(top_, key); }
  [[nodiscard]] const Node* optional(std::string_view key) const { return top_->find(key); }
  Name needed_name(const Node* parent, std::string_view key) {
    return name(needed(parent, key)).value_or(Name{"", note_.start});
  }

  void check_direction(const std::optional<Name>& given) {
    one_of(given, {kDirections.begin(), kDirections.end()}, "a direction");
  }

  Name own_id() {
    Name id = needed_name(top_, "id");
    refuse_reserved(id);
    return id;
  }

  std::vector<std::string> words(const Node* node, bool may_be_empty) {
    std::vector<std::string> found;
    for (const Node& one : list(node, may_be_empty)) {
      if (const auto spelling = word(&one)) found.push_back(as_typed(spelling->id));
    }
    return found;
  }

  std::set<std::string> chosen(const Node* node, const Words& allowed, std::string_view noun,
                               bool may_be_empty = true) {
    std::set<std::string> found;
    for (const Name& one : names(node, may_be_empty)) {
      if (one_of(one, allowed, noun)) found.insert(one.id);
    }
    return found;
  }

  std::string needed_section(std::string_view heading, bool may_be_empty = true) {
    const auto found = note_.sections.find(heading);
    const bool is_missing = found == note_.sections.end();
    if (is_missing ? is_sound() : !may_be_empty && found->second.text.empty()) {
      log().error(
          is_missing ? note_.start : found->second.heading, "missing-section",
          fmt::format("the section '## {}' {}", heading, is_missing ? "is missing" : "must not be empty"));
    }
    return is_missing ? "" : found->second.text;
  }

  std::optional<ProseId> section(std::string_view heading) {
    const auto found = note_.sections.find(heading);
    if (found == note_.sections.end()) return std::nullopt;
    return vault_.prose.add({found->second.text});
  }

  void only_sections(const Words& allowed) {
    for (const auto& [heading, body] : note_.sections)
      one_of(Name{heading, body.heading}, allowed, "a section of this kind of file");
  }

  std::optional<ProseId> narration(const Node* node) {
    const auto heading = name(node);
    const auto prose = heading ? section(heading->id) : std::nullopt;
    if (heading && !prose) {
      log().error(heading->at, "missing-section",
                  fmt::format("this file has no section {}", in_quotes(heading->id)),
                  log().suggest(heading->id, keys_of(note_.sections)));
    }
    return prose;
  }

  std::optional<Exit> exit(const std::string& key) {
    const Node* field = needed(key);
    const auto to = name(unless_null(field));
    const Node* lock = optional(key + "Requires");
    const Node* locked = optional(key + "LockedText");
    auto locked_text = name(locked, true);
    if (!to) {
      name(lock, true);
      return std::nullopt;
    }
    if ((lock == nullptr) != (locked == nullptr)) {
      log().error((lock != nullptr ? lock : locked)->key_span, "missing-key",
                  fmt::format("a lock needs both '{0}Requires' and '{0}LockedText'", key));
    }
    Exit exit{*to, name(lock)};
    if (locked_text) exit.locked_text = vault_.prose.add({std::move(locked_text->id)});
    if (!note_.is_flow) exit.key = field->key_span;
    return exit;
  }

  Transition transition(const Node* node) {
    Transition one{needed_name(node, "verb"), name(member_of(node, "target"))};
    if (!one.verb.id.empty() && !one_of(one.verb, all_verbs(), "a verb")) one.verb.id.clear();
    for (const char* chip : {"chipLabel", "chipCommand"}) name(member_of(node, chip));
    if (one.target && one.target->id == "*") one.target.reset();
    if (const Node* needs = object(member_of(node, "requires"))) {
      one.item = needed_name(needs, "item");
      one.state = settings(needs->find("state"), false);
    }
    one.to = needed_name(node, "to");
    one.cost = whole(member_of(node, "resolveCost"), 0, 2, 0);
    one.flags = settings(member_of(node, "setFlags"), false);
    one.narration = narration(needed(node, "narration"));
    return one;
  }

  Vault& vault_;
  const Note note_;
  const Node* top_ = &note_.fields;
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
  for (const auto& [name, text] : kStockReplies) vault.replies[name] = vault.prose.add({text});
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
