#include "worlds/formats/lantern/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/text.hpp"
#include "worlds/formats/lantern/shape.hpp"
#include "worlds/source/js_lexer.hpp"

namespace clew::lantern {
namespace {

// A room's onEnter is copied into each exit that leads there, so a small file could ask for a huge model.
constexpr std::size_t kMaxCopiedClauses = 2'000'000;

std::span<const Node> one_or_many(const Node& node) {
  return node.kind == Node::Kind::array ? std::span<const Node>(node.children)
                                        : std::span<const Node>(&node, 1);
}

/// A verb, a use or an onEnter.
struct Handler {
  Condition guard;
  std::vector<Step> effects;
  std::optional<VariableId> mark;
  std::optional<ProseId> say;
  std::optional<ProseId> say_again;
  std::optional<ProseId> refusal;
  Span source;
  bool is_once = false;
};

Case narrated(Condition when, std::vector<Step> steps, std::optional<ProseId> prose, Span source) {
  if (prose) steps.push_back(say(*prose, source));
  return certain(std::move(when), std::move(steps), source);
}

/// The case in which a handler's effects apply.
Case firing(const Handler& handler) {
  Condition when = handler.guard;
  std::vector<Step> steps = handler.effects;
  if (handler.mark) {
    when.push_back(equals(*handler.mark, 0, handler.source));
    steps.push_back(assign(*handler.mark, 1, handler.source));
  }
  return narrated(std::move(when), std::move(steps), handler.say, handler.source);
}

class Tale {
 public:
  Tale(const Node& root, Shape& shape, const Node* rooms)
      : root_(root),
        shape_(shape),
        names_(world_, shape, rooms, given(root, "things")),
        rooms_(children_of(rooms)),
        things_(children_of(given(root, "things"))) {}

  World compile() && {
    read_meta(given(root_, "meta"));
    world_.start[names_.room()] = names_.find_room(shape_.required(root_, "start", "the world")).value_or(0);
    read_endings();
    // Rooms come first among the features, then things, so that an id finds its feature by position.
    for (Value room = 0; room < rooms_.size(); ++room) read_room(room);
    for (const Node& thing : things_) place_thing(thing);
    for (Value room = 0; room < rooms_.size(); ++room) {
      event_of(room);
      for (const Node& exit : shape_.members(given(rooms_[room], "exits"))) read_exit(room, exit);
    }
    for (const Node& thing : things_) read_verbs(thing);
    for (const auto& event : events_) {
      if (event->effects.empty() || !world_.features[event->feature].ways.empty()) continue;
      for (const Step& step : event->effects) world_.orphans.push_back({step, event->feature});
    }
    names_.report_unset_flags();
    shape_.report_ignored();
    return std::move(world_);
  }

 private:
  /// A room's onEnter, with its guard put in terms of the state before the exit is taken.
  struct Event {
    std::optional<Case> firing;
    std::vector<Step> effects;
    FeatureId feature{};
  };

  static std::span<const Node> children_of(const Node* node) {
    return has_kind(node, Node::Kind::object) ? node->children : std::span<const Node>();
  }
  static FeatureId feature_of_room(Value room) { return static_cast<FeatureId>(room); }
  [[nodiscard]] FeatureId feature_of(VariableId thing) const {
    return static_cast<FeatureId>(rooms_.size() + index_of(thing) - index_of(names_.room()) - 1);
  }
  VariableId variable_of(const Node& thing) { return *names_.find_thing(thing.key, thing.key_span); }

  FeatureId add_feature(Feature feature) {
    shape_.heed_growth(world_.features);
    return world_.features.add(std::move(feature));
  }
  void add_action(Action action) {
    shape_.heed_growth(world_.actions);
    world_.actions.add(std::move(action));
  }

  std::string text(const Node& object, std::string_view key) {
    return shape_.text(given(object, key)).value_or("");
  }

  std::optional<ProseId> prose(const Node* first, std::optional<std::string> later = std::nullopt) {
    auto words = shape_.text(first);
    if (!words && !later) return std::nullopt;
    shape_.heed_growth(world_.prose);
    return world_.prose.add({std::move(words).value_or(""), std::move(later)});
  }

  void read_meta(const Node* meta) {
    if (!shape_.is(meta, Node::Kind::object, "an object")) return;
    const Keys keys{"id", "title", "byline", "accent", "intro"};
    for (const Node& member : meta->children) {
      if (!is_among(member.key, keys)) shape_.ignore(member, "'meta'", did_you_mean(member.key, keys));
    }
    world_.about = {text(*meta, "id"), text(*meta, "title"), text(*meta, "byline"), text(*meta, "accent"),
                    text(*meta, "intro")};
  }

  void read_endings() {
    const Node* win = shape_.required(root_, "win", "the world");
    if (shape_.is_object_of(win, {"flag", "title", "text"}, "'win'", "an object such as { flag: 'won' }")) {
      const Node* named = shape_.required(*win, "flag", "'win'");
      const std::string flag = shape_.text(named).value_or("");
      if (has_kind(named, Node::Kind::string)) {
        if (flag.empty()) shape_.log().error(named->span, "wrong-type", "the win flag needs a name");
        names_.flag(flag, named->span, Names::FlagUse::wins);
      }
      const Span at = win->key_span;
      world_.endings.push_back({"win",
                                true,
                                {equals(names_.flag(flag, at), 1, at)},
                                world_.epilogues.add({text(*win, "title"), text(*win, "text")}),
                                at});
    }
    if (const Node* allow = given(root_, "allowSoftlock"); shape_.truth(allow)) {
      const Span at = allow->key_span;
      world_.requirement = Requirement::ending;
      world_.endings.push_back(
          {.id = "dead", .won = false, .when = {equals(names_.flag("dead", at), 1, at)}, .source = at});
    }
  }

  void read_room(Value room) {
    const Node& node = rooms_[room];
    const FeatureId feature = add_feature(room_feature(names_.room(), room, node.key, node.key_span));
    shape_.is_object_of(&node, {"name", "art", "desc", "onEnter", "exits"},
                        world_.features[feature].description);
    world_.rooms.push_back({text(node, "art"), description(given(node, "desc"))});
  }

  std::optional<ProseId> description(const Node* desc) {
    if (!has_kind(desc, Node::Kind::array)) return prose(desc);
    const std::vector<Node>& texts = desc->children;
    if (texts.size() > 2) {
      shape_.log().warn(texts[2].span, "ignored-text", "Lantern shows only the first two texts of a 'desc'",
                        "they are for the first visit and for later visits");
    }
    const auto text_at = [&](std::size_t at) {
      return at < texts.size() ? unless_null(&texts[at]) : nullptr;
    };
    return prose(text_at(0), shape_.text(text_at(1)));
  }

  // Read at the first mention, which may be an exit of an earlier room.
  const Event& event_of(Value room) {
    if (events_.empty()) shape_.log().heed_limits(rooms_.size() * sizeof(events_.front()));
    events_.resize(rooms_.size());
    if (events_[room]) return *events_[room];
    Event& event = events_[room].emplace();
    const Node* node = given(rooms_[room], "onEnter");
    if (node == nullptr) return event;
    const std::string owner = "the onEnter of " + in_quotes(rooms_[room].key);
    if (!shape_.is_object_of(node, {"if", "do", "say", "once"}, owner, "an object such as { say: '...' }"))
      return event;
    Handler handler = read_handler(*node, "onEnter " + rooms_[room].key, owner);
    // An onEnter has no 'then': after its one time it is silent.
    if (!handler.mark && handler.say && handler.is_once) world_.prose[*handler.say].later = "";
    event.feature = add_feature(
        {Feature::Kind::event, rooms_[room].key, owner, {}, {feature_of_room(room)}, node->key_span, true});
    world_.features[event.feature].why_wayless =
        "no exit leads there with its guard able to hold; it does not fire at the start or after 'goto'";
    event.effects = handler.effects;
    const auto is_about_room = [&](const Test& test) { return test.variable == names_.room(); };
    const auto is_elsewhere = [&](const Test& test) { return is_about_room(test) && test.values[0] != room; };
    if (std::ranges::none_of(handler.guard, is_elsewhere)) {
      std::erase_if(handler.guard, is_about_room);
      event.firing = firing(handler);
    }
    return event;
  }

  void read_exit(Value room, const Node& exit) {
    if (exit.kind != Node::Kind::object) {
      const std::string hint = fmt::format("did you mean {{ to: {} }}?", in_quotes(exit.text));
      return shape_.refuse_type(exit, "an object", exit.kind == Node::Kind::string ? hint : "");
    }
    const std::string owner =
        fmt::format("the exit {} of {}", in_quotes(exit.key), in_quotes(rooms_[room].key));
    const Span at = exit.key_span;
    shape_.is_object_of(&exit, {"to", "if", "blocked"}, owner);
    const Condition guard = read_guard(given(exit, "if"), owner);
    const auto blocked = prose(given(exit, "blocked"));
    const auto to = names_.find_room(shape_.required(exit, "to", owner));
    if (!to) return;

    Action action{.label = "go " + exit.key, .offered = {equals(names_.room(), room, at)}, .source = at};
    const Condition open = joined(action.offered, guard);
    const std::vector<Step> walk{assign(names_.room(), *to, at)};
    const FeatureId feature =
        add_feature({Feature::Kind::exit, action.label, owner, {open}, {feature_of_room(room)}, at, true});
    if (const Event& event = event_of(*to); event.firing) {
      const std::vector<Step>& steps = event.firing->outcomes[0].steps;
      copied_clauses_ += event.firing->when.size() + steps.size();
      shape_.log().limit(copied_clauses_, kMaxCopiedClauses, at,
                         "exits lead to more than {} onEnter clauses");
      shape_.log().heed_limits(2 * event.firing->when.size() * sizeof(Test) + steps.size() * sizeof(Step));
      action.cases.push_back(certain(joined(guard, event.firing->when), joined(walk, steps), at));
      action.cases.back().shows = {feature, feature_of_room(room), event.feature};
      action.cases.back().event = event.feature;
      world_.features[event.feature].ways.push_back(joined(open, event.firing->when));
    }
    action.cases.push_back(certain(guard, walk, at));
    action.cases.back().shows = {feature, feature_of_room(room)};
    if (blocked) action.cases.push_back(narrated({}, {}, blocked, at));
    add_action(std::move(action));
  }

  Test in_reach(VariableId thing, Span at, std::string_view where = "either") const {
    Test test{.variable = thing, .source = at};
    if (where != "room") test.values = {names_.carried()};
    if (where != "inv") test.same_as = names_.room();
    return test;
  }

  void place_thing(const Node& node) {
    const VariableId thing = variable_of(node);
    const std::string owner = "the thing " + in_quotes(node.key);
    Feature feature{Feature::Kind::thing, node.key, owner, {{in_reach(thing, node.key_span)}}, {},
                    node.key_span};
    if (shape_.is_object_of(&node, {"name", "at", "portable", "verbs", "useOn"}, owner)) {
      shape_.truth(given(node, "portable"));
      world_.start[thing] = names_.find_place(shape_.required(node, "at", owner)).value_or(names_.gone());
      if (world_.start[thing] < names_.carried()) feature.needs = {feature_of_room(world_.start[thing])};
    }
    add_feature(std::move(feature));
  }

  void read_verbs(const Node& node) {
    const VariableId thing = variable_of(node);
    const Node* verbs = given(node, "verbs");
    for (const Node& verb : shape_.members(verbs)) {
      if (verb.kind == Node::Kind::null) continue;
      std::string label = fmt::format("{} {}", verb.key, node.key);
      Condition offered = offer_of(verb, thing, label);
      read_action(verb, {.label = std::move(label), .offered = std::move(offered), .object = thing},
                  {"if", "do", "say", "else", "once", "then", "where"});
    }
    for (const Node& use : shape_.members(given(node, "useOn"))) {
      const VariableId target = names_.find_thing(use.key, use.key_span).value_or(thing);
      if (use.kind == Node::Kind::null) continue;
      read_action(use,
                  {.label = fmt::format("use {} on {}", node.key, use.key),
                   .offered = {in_reach(thing, use.key_span, "inv"), in_reach(target, use.key_span)},
                   .object = target},
                  {"if", "do", "say", "else", "once", "then"});
    }
    if (verbs == nullptr || given(*verbs, "look") == nullptr) {
      if (!nothing_to_see_) nothing_to_see_ = world_.prose.add({"Nothing more to see."});
      add_action({.label = "look " + node.key,
                  .offered = {in_reach(thing, node.key_span)},
                  .cases = {narrated({}, {}, nothing_to_see_, node.key_span)},
                  .object = thing,
                  .source = node.key_span});
    }
  }

  Condition offer_of(const Node& verb, VariableId thing, const std::string& label) {
    const Span at = verb.key_span;
    const Node* node = given(verb, "where");
    const std::string where = shape_.text(node).value_or("either");
    if (const Keys places{"room", "inv", "either"}; !is_among(where, places)) {
      shape_.log().error(node->span, "wrong-type",
                         fmt::format("'where' must be 'room', 'inv' or 'either', not {}", in_quotes(where)),
                         did_you_mean(where, places));
    }
    // Where `where` withholds a look, Lantern offers the one that every thing has, and runs the same handler.
    if (verb.key == "look" && where != "either") {
      shape_.ignore(*node, in_quotes(label),
                    "a thing can always be looked at; use 'if' with 'has' or 'lacks'");
      return {in_reach(thing, at)};
    }
    if (verb.key != "take") return {in_reach(thing, at, where)};
    if (where != "inv") return {in_reach(thing, at, "room")};
    shape_.log().warn(
        node->span, "never-offered", fmt::format("Lantern never offers {}", in_quotes(label)),
        "'take' is only for a thing in the room; remove 'where', or give the verb another name");
    return {in_reach(thing, at, "room"), in_reach(thing, node->span, "inv")};
  }

  void read_action(const Node& node, Action action, Keys keys) {
    const std::string owner = in_quotes(action.label);
    action.source = node.key_span;
    Handler handler{.source = node.key_span};
    if (node.kind == Node::Kind::string) {
      handler.say = prose(&node);
    } else if (shape_.is_object_of(&node, keys, owner,
                                   "a string, or an object such as { do: [...], say: '...' }")) {
      handler = read_handler(node, action.label, owner);
    }
    shape_.log().heed_limits(3 * handler.guard.size() * sizeof(Test) + handler.effects.size() * sizeof(Step));
    action.cases.push_back(firing(handler));
    if (handler.mark) action.cases.push_back(narrated(handler.guard, {}, handler.say_again, action.source));
    if (handler.refusal) action.cases.push_back(narrated({}, {}, handler.refusal, action.source));

    Feature feature{Feature::Kind::verb, action.label, owner, {joined(action.offered, handler.guard)}, {},
                    action.source,       true};
    for (const Test& test : action.offered) feature.needs.push_back(feature_of(test.variable));
    std::vector<FeatureId>& shows = action.cases.front().shows = feature.needs;
    shows.push_back(add_feature(std::move(feature)));
    add_action(std::move(action));
  }

  Handler read_handler(const Node& node, const std::string& label, const std::string& owner) {
    Handler handler{.guard = read_guard(given(node, "if"), owner),
                    .effects = read_effects(given(node, "do"), owner),
                    .refusal = prose(given(node, "else")),
                    .source = node.key_span};
    handler.is_once = shape_.truth(given(node, "once"));
    auto then = shape_.text(given(node, "then"));
    if (handler.is_once && !handler.effects.empty()) {
      handler.mark = names_.new_mark(label, node.key_span);
      handler.say = prose(given(node, "say"));
      handler.say_again = then ? world_.prose.add({std::move(*then)}) : handler.say;
    } else {
      handler.say = prose(given(node, "say"), handler.is_once ? std::move(then) : std::nullopt);
    }
    return handler;
  }

  // Guards (`if`) and effects (`do`). A clause that Lantern lacks is an error, never a no-op. `owner` names
  // the verb or exit in messages. A null node gives the empty result.

  Condition read_guard(const Node* node, const std::string& owner) {
    Condition tests;
    if (!shape_.is(node, Node::Kind::object, "a guard such as { has: 'key' }")) return tests;
    const Keys keys{"has", "lacks", "flag", "noflag", "at", "thingAt"};
    for (const Node& clause : node->children) {
      if (!is_among(clause.key, keys)) {
        shape_.refuse(clause, *node, keys, owner, "guard clause");
      } else if (clause.kind != Node::Kind::null) {
        add_tests(clause, tests);
      }
    }
    return tests;
  }

  std::vector<Step> read_effects(const Node* node, const std::string& owner) {
    std::vector<Step> steps;
    if (!has_kind(node, Node::Kind::object) &&
        !shape_.is(node, Node::Kind::array, "a list of effects such as [{ take: 'key' }]"))
      return steps;
    for (const Node& item : one_or_many(*node)) {
      if (shape_.is(&item, Node::Kind::object, "an effect such as { take: 'key' }"))
        add_steps(item, owner, steps);
    }
    return steps;
  }

  void add_tests(const Node& clause, Condition& tests) {
    if (clause.key == "has" || clause.key == "lacks") {
      for (const Node& id : one_or_many(clause)) {
        shape_.heed_growth(tests);
        if (const auto thing = names_.find_thing(&id))
          tests.emplace_back(equals(*thing, names_.carried(), id.span)).negated = clause.key == "lacks";
      }
    } else if (clause.key == "flag" || clause.key == "noflag") {
      const bool needed = clause.key == "flag";
      for (const Node& id : one_or_many(clause)) {
        shape_.heed_growth(tests);
        if (!shape_.is(&id, Node::Kind::string, "a flag's name")) continue;
        const VariableId flag =
            names_.flag(id.text, id.span, needed ? Names::FlagUse::needed : Names::FlagUse::other);
        tests.push_back(equals(flag, needed ? 1 : 0, id.span));
      }
    } else if (clause.key == "at") {
      if (const auto room = names_.find_room(&clause))
        tests.push_back(equals(names_.room(), *room, clause.span));
    } else if (clause.key == "thingAt") {
      if (const auto at = placement(clause)) tests.push_back(equals(at->first, at->second, clause.key_span));
    }
  }

  void add_steps(const Node& item, const std::string& owner, std::vector<Step>& steps) {
    const Keys keys{"take", "drop", "move", "gone", "flag", "unflag", "goto", "win"};
    std::size_t effects = 0;
    for (const Node& clause : item.children) {
      if (is_among(clause.key, keys)) {
        ++effects;
        shape_.heed_growth(steps);
        if (auto step = read_effect(clause)) steps.push_back(std::move(*step));
      } else if (effects > 0 &&
                 (is_among(clause.key, {"say", "note", "comment"}) || is_private_key(clause.key))) {
        // Lantern's validation looks only at the first key. Any but these may be meant as an effect.
        shape_.ignore(clause, owner, clause.key == "say" ? "'say' goes beside 'do', not in it" : "");
      } else {
        shape_.refuse(clause, item, keys, owner, "effect");
      }
    }
    if (effects > 1 || item.children.empty()) {
      shape_.log().error(item.span, "wrong-type", "an effect must have exactly one key",
                         effects > 1 ? "Lantern would apply only one of these; give each its own braces, in "
                                       "the order that they apply"
                                     : "");
    }
  }

  std::optional<Step> read_effect(const Node& clause) {
    const std::string& key = clause.key;
    const Span at = clause.key_span;
    if (key == "take" || key == "gone" || key == "drop") {
      const auto thing = names_.find_thing(&clause);
      if (!thing) return std::nullopt;
      if (key == "drop") return copy_of(*thing, names_.room(), at);
      return assign(*thing, key == "take" ? names_.carried() : names_.gone(), at);
    }
    if (key == "move") {
      if (const auto to = placement(clause)) return assign(to->first, to->second, at);
    } else if (key == "goto") {
      if (const auto room = names_.find_room(&clause)) return assign(names_.room(), *room, at);
    } else if (key == "flag" || key == "unflag") {
      if (!shape_.is(&clause, Node::Kind::string, "one flag's name")) return std::nullopt;
      const bool sets = key == "flag";
      return assign(names_.flag(clause.text, clause.span, sets ? Names::FlagUse::set : Names::FlagUse::other),
                    sets ? 1 : 0, at);
    } else if (key == "win") {
      if (!clause.truth && (clause.kind != Node::Kind::number || clause.text != "1"))
        shape_.refuse_type(clause, "true", "Lantern ends the game whatever the value is");
      return assign(names_.flag(win_flag_ != nullptr ? win_flag_->text : "", at, Names::FlagUse::set), 1, at);
    }
    return std::nullopt;
  }

  /// A thing, and a place for it.
  std::optional<std::pair<VariableId, Value>> placement(const Node& pair) {
    if (!shape_.is(&pair, Node::Kind::array, "a pair such as ['key', 'hall']")) return std::nullopt;
    if (pair.children.size() != 2) {
      shape_.log().error(
          pair.span, "wrong-type",
          fmt::format("{} takes one thing and one place, such as ['key', 'hall']", in_quotes(pair.key)));
      return std::nullopt;
    }
    const auto thing = names_.find_thing(&pair.children.front());
    const auto place = names_.find_place(&pair.children.back());
    if (!thing || !place) return std::nullopt;
    return std::pair(*thing, *place);
  }

  const Node& root_;
  Shape& shape_;
  World world_;
  Names names_;
  const Node* win_flag_ = member_of(root_.find("win"), "flag");
  std::span<const Node> rooms_;
  std::span<const Node> things_;
  std::vector<std::optional<Event>> events_;
  std::optional<ProseId> nothing_to_see_;
  std::size_t copied_clauses_ = 0;
};

World read(const Reading& reading) {
  Unread unread;
  const Node root = find_world(reading.log, unread);
  Shape shape(reading.log, unread);
  if (!shape.is_object_of(&root, {"meta", "start", "win", "rooms", "things", "allowSoftlock"}, "the world",
                          "an object with 'start', 'win' and 'rooms'"))
    return {};
  return Tale(root, shape, shape.required(root, "rooms", "the world")).compile();
}

bool claims_text(std::string_view text) {
  js::Lexer lexer(text);
  bool has_rooms = false;
  bool has_start = false;
  js::Token before;
  for (js::Token token = lexer.next(); token.kind != js::Token::Kind::end;
       before = std::exchange(token, lexer.next())) {
    has_rooms |= before.text == "rooms" && token.is(":");
    has_start |= before.text == "start" && token.is(":");
    if ((has_rooms && has_start) || (before.is("WORLD") && token.is("="))) return true;
  }
  return false;
}

}  // namespace

Format format() {
  return {.name = "lantern",
          .title = "Lantern",
          .noun = "tale",
          .help = "a Lantern tale (.js, .json)",
          .help_for_many = "Lantern tales (.js, .json)",
          .extensions = {".js", ".mjs", ".cjs", ".json"},
          .claims_text = claims_text,
          .read = read,
          .make_patcher = make_patcher,
          .starter = "worlds/formats/lantern/starter/lantern.js",
          .script_variable = "WORLD",
          .codes = {{"not-data", "Code in a world", "A tale is pure data, and clew never runs JavaScript.",
                     "Write the value out."}}};
}

}  // namespace clew::lantern
