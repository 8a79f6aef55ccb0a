#include "worlds/formats/halfstreet/read/loader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <climits>
#include <cmath>
#include <utility>

#include "support/text.hpp"
#include "worlds/source/field_reader.hpp"

namespace clew::halfstreet {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::size_t kMostChoicesListed = 30;
// JavaScript's Number.MAX_SAFE_INTEGER.
constexpr double kLargestWhole = 9'007'199'254'740'991;

std::string hint_for_string(const Node& node) {
  if (node.kind == Node::Kind::boolean || node.kind == Node::Kind::number) return "put it in quotes";
  if (node.kind != Node::Kind::array || node.children.size() != 1) return "";
  const Node& inner = node.children.front();
  if (inner.children.size() != 1 && !node.key.empty()) return "";
  return "a link needs quotes, as in \"[[hall]]\", or YAML takes it for a list";
}

/// clew's own words for each reply that messages.md may replace.
constexpr auto kStockReplies = std::to_array<std::pair<const char*, const char*>>(
    {{"unknown-verb", "That is not a verb here."},
     {"unknown-noun", "No such thing is in sight."},
     {"malformed", "That needs something to do it to."},
     {"nothing-to-confirm", "No question is waiting for an answer."},
     {"cancelled", "You think better of it."},
     {"no-undo", "There is no move to take back."},
     {"use-unknown", "You find no use for it."},
     {"nothing-happens", "That has no effect."},
     {"nowhere", "There is no room here."},
     {"no-exit", "No way leads there."},
     {"cannot-drink", "That is no drink."},
     {"need-carrying", "You must hold it first."},
     {"time-passes", "You wait."},
     {"listen", "You hear nothing new."},
     {"inventory-empty", "You hold nothing."},
     {"inventory-heading", "You hold:"},
     {"dont-see-here", "It is not here."},
     {"cannot-take", "It will not come with you."},
     {"already-have", "You hold one already."},
     {"taken", "You take it."},
     {"dont-have", "You are not holding it."},
     {"drop-lit", "Not while it burns."},
     {"dropped", "You put it down."},
     {"nothing-to-read", "It has no words on it."},
     {"cannot-light", "It will not burn."},
     {"already-lit", "It is burning already."},
     {"not-helpful", "That gives no flame."},
     {"spent", "It is used up."},
     {"no-lighter", "You have no flame to give it."},
     {"cannot-extinguish", "It cannot be put out."},
     {"not-lit", "It is not burning."},
     {"flame-catches", "It starts to burn."},
     {"flame-dies", "The flame goes out."}});

const Words kDirectionWords(kDirections.begin(), kDirections.end());
const Words kVerbs{"go",   "look",  "examine",    "take",   "drop",      "use",  "open", "close",
                   "read", "light", "extinguish", "attack", "inventory", "wait", "hold", "push",
                   "pull", "cut",   "play",       "listen", "pour",      "drink"};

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
class Loader final : FieldReader {
 public:
  Loader(Vault& vault, Note note, DiagnosticLog& errors)
      : FieldReader(errors), vault_(vault), note_(std::move(note)) {}

  void game() {
    vault_.about = {
        .id = text(needed("id")), .title = text(needed("title")), .intro = text(needed("description"))};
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
      one_of(Name{direction.key, direction.key_span}, kDirectionWords, "a direction");
    grammar.prepositions = words(needed("prepositions"), false);
    grammar.stop_words = words(optional("stopWords"), true);
    grammar.bare_verbs = chosen(optional("noTargetVerbs"), kVerbs, "a verb");
    grammar.meta_verbs =
        chosen(optional("metaVerbs"), {"restart", "undo", "hint", "save", "quit", "theme"}, "a meta verb");
    for (const Node& verb : members(needed("verbs"))) {
      one_of(Name{verb.key, verb.key_span}, kVerbs, "a verb");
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
    room.description = vault_.prose.add({needed_section("first-visit"), needed_section("revisit")});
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
      one_of(name(needed(exit, "direction")), kDirectionWords, "a direction");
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
    Recipe recipe{own_id(), chosen(needed("verbs"), kVerbs, "a verb", false)};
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
  // Typed access to front matter. What is wrong draws an error, and gives a harmless value. So does a null
  // node, which is a field that was left out.

  const Node* needed(const Node* parent, std::string_view key) {
    if (!has_kind(parent, Node::Kind::object)) return nullptr;
    if (const Node* member = parent->find(key)) return member;
    const auto slip = std::ranges::find_if(parent->children, [&](const Node& member) {
      // The six exits differ by one letter, and none is a slip for another.
      const bool is_exit = member.key.starts_with("exit") && member.key.size() == 5 && member.key[4] < 'a';
      return !is_exit && closest(member.key, {key});
    });
    const bool has_slip = slip != parent->children.end();
    log().error(has_slip              ? slip->key_span
                : parent->key.empty() ? parent->span
                                      : parent->key_span,
                "missing-key", fmt::format("the field '{}' is missing", key),
                has_slip ? fmt::format("is {} a slip for it?", in_quotes(slip->key)) : "");
    return nullptr;
  }

  /// `node`, if it is an object.
  const Node* object(const Node* node) {
    if (node == nullptr || !node->has_gaps) return of_kind(node, Node::Kind::object, "a map of fields");
    demand(*node, "be a map of fields, with no tag");
    return nullptr;
  }

  std::span<const Node> members(const Node* node) { return children(object(node), Node::Kind::object, ""); }
  std::span<const Node> list(const Node* node, bool may_be_empty = true) {
    if (!is(node, Node::Kind::array, "a list")) return {};
    if (node->children.empty() && !may_be_empty) demand(*node, "not be empty");
    return node->children;
  }

  std::optional<Name> name(const Node* node, bool may_be_empty = false) {
    if (!is(node, Node::Kind::string, "a string")) return std::nullopt;
    if (node->text.empty() && !may_be_empty) return demand(*node, "not be empty");
    return Name{node->text, node->span};
  }

  /// A name, without the spaces round it.
  std::optional<Name> word(const Node* node) {
    auto found = name(node);
    if (found) found->id = std::string(without_spaces(found->id));
    return found && found->id.empty() ? demand(*node, "not be blank") : found;
  }

  /// Of an id, or the key of a flag.
  void refuse_reserved(const Name& id) {
    // Every object of JavaScript has these, so the game would find one in any table of things or flags.
    constexpr std::array kInherited{
        "constructor",      "hasOwnProperty",   "isPrototypeOf",    "propertyIsEnumerable",
        "toLocaleString",   "toString",         "valueOf",          "__proto__",
        "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"};
    if (!contains(kInherited, id.id)) return;
    log().error(id.at, "reserved-name", in_quotes(id.id) + " has a meaning of its own in JavaScript",
                "choose another name");
  }

  std::vector<Name> names(const Node* node, bool may_be_empty = true) {
    std::vector<Name> found;
    for (const Node& child : list(node, may_be_empty)) {
      if (auto one = name(&child)) found.push_back(std::move(*one));
    }
    return found;
  }

  std::string text(const Node* node) { return name(node).value_or(Name{}).id; }
  /// Its position in `allowed`.
  std::optional<Value> one_of(const std::optional<Name>& given, const Words& allowed, std::string_view noun) {
    if (!given) return std::nullopt;
    if (const auto found = position_in(allowed, given->id)) return found;
    std::string hint = did_you_mean(given->id, allowed);
    if (hint.empty() && !allowed.empty() && allowed.size() <= kMostChoicesListed)
      hint = "it can be " + listed({allowed.begin(), allowed.end()}, "or");
    log().error(given->at, "unknown-word", fmt::format("{} is not {}", in_quotes(given->id), noun), hint);
    return std::nullopt;
  }

  bool truth(const Node* node, bool otherwise = false) {
    return is(node, Node::Kind::boolean, "true or false") ? node->truth : otherwise;
  }
  /// A `most` of INT_MAX allows any larger number too, and gives INT_MAX for it.
  int whole(const Node* node, int least, int most, int otherwise) {
    if (!is(node, Node::Kind::number, "a number")) return otherwise;
    const double number = number_in(*node);
    const double limit = most == INT_MAX ? kLargestWhole : most;
    if (number == std::floor(number) && number >= least && number <= limit)
      return static_cast<int>(std::min<double>(number, most));
    demand(*node, fmt::format("be a whole number from {} to {:.0f}", least, limit), "out-of-range");
    return otherwise;
  }

  Settings settings(const Node* node, bool allows_lists) {
    Settings found;
    for (const Node& member : members(node)) {
      log().heed_limits();
      refuse_reserved({member.key, member.key_span});
      Datum value;
      if (member.kind == Node::Kind::boolean) {
        value = {member.truth};
      } else if (member.kind == Node::Kind::number) {
        value = {number_in(member)};
        if (!std::isfinite(number_in(member))) demand(member, "be a finite number", "out-of-range");
      } else if (member.kind == Node::Kind::array && allows_lists) {
        Datum::List strings;
        for (const Node& one : member.children) strings.push_back({name(&one, true).value_or(Name{}).id});
        value = {std::move(strings)};
      } else if (is(&member, Node::Kind::string, "a string, a number, true or false")) {
        value = {member.text};
      }
      found.push_back({member.key, std::move(value), member.key_span});
    }
    return found;
  }

  void wrong_type(const Node& node, Node::Kind wanted, std::string_view expected) override {
    demand(node, fmt::format("be {}, not {}", expected, kind_name(node)), "wrong-type",
           wanted == Node::Kind::string ? hint_for_string(node) : "");
  }

  /// Says that `node` must, for instance, "not be empty".
  std::nullopt_t demand(const Node& node, std::string_view what, const char* code = "wrong-type",
                        std::string hint = "") {
    log().error(node.span, code, fmt::format("{} must {}", subject_of(node), what), std::move(hint));
    return std::nullopt;
  }

  void take_replies() {
    for (const auto& [heading, body] : note_.sections) {
      if (const auto reply = vault_.replies.find(reply_name(heading)); reply != vault_.replies.end())
        vault_.prose[reply->second].first = body.text;
    }
  }

  [[nodiscard]] bool is_sound() const { return top_->kind == Node::Kind::object; }
  const Node* needed(std::string_view key) { return needed(top_, key); }
  [[nodiscard]] const Node* optional(std::string_view key) const { return top_->find(key); }
  Name needed_name(const Node* parent, std::string_view key) {
    return name(needed(parent, key)).value_or(Name{"", note_.start});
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
    if (!one.verb.id.empty() && !one_of(one.verb, kVerbs, "a verb")) one.verb.id.clear();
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

}  // namespace

Vault load_vault(std::span<const std::string> places, DiagnosticLog& log) {
  Vault vault;
  for (const auto& [name, text] : kStockReplies) vault.replies[name] = vault.prose.add({text});
  // The game refuses a vault with a byte-order mark, unless it is only on files that need no fields.
  bool is_refused = false;
  for (std::uint32_t file = 0; file < places.size(); ++file)
    is_refused |= log.file({.file = file}).had_byte_order_mark() && !places[file].starts_with("mechanics/") &&
                  places[file] != "messages.md";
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
