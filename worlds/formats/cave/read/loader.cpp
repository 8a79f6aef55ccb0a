#include "worlds/formats/cave/read/loader.hpp"

#include <fmt/format.h>

#include <utility>

#include "support/text.hpp"
#include "worlds/formats/cave/vocabulary.hpp"
#include "worlds/source/yaml.hpp"

namespace clew::cave {
namespace {

// The game itself allows 300 locations and 100 objects.
constexpr std::size_t kMostLocations = 1000;
constexpr std::size_t kMostObjects = 250;
constexpr std::size_t kMostWordGroups = 1000;
constexpr std::size_t kMostMessages = 10'000;
constexpr std::size_t kMostRowsInRoom = 100;
constexpr std::size_t kMostStateLabels = 100;
constexpr std::size_t kMostObituaries = 100;
constexpr int kLargestFigure = 99'999;

bool fits(const Node* node, Node::Kind kind) { return unless_null(node) == nullptr || node->kind == kind; }

class DatabaseLoader : Fields {
 public:
  using Fields::Fields;

  Database run(const Node& root) {
    record(&root, {"motions", "actions", "locations", "objects", "obituaries"},
           {"hints", "arbitrary_messages", "classes", "turn_thresholds", "dwarflocs"});
    const Node* locations = root.find("locations");
    const auto sites = entries(locations, kMostLocations);
    for (const Node* entry : sites) database_.sites.add({.id = entry->key, .source = entry->key_span});

    for (const Node* entry : entries(root.find("arbitrary_messages"), kMostMessages)) {
      database_.messages[entry->key] = text(entry);
      messages_.add(entry->key, 0);
    }
    for (const Node* entry : entries(root.find("motions"), kMostWordGroups)) add_motion(*entry);
    for (const Node* entry : entries(root.find("actions"), kMostWordGroups)) add_verb(*entry);
    for (const Node* entry : entries(root.find("objects"), kMostObjects)) add_object(*entry);
    for (const Node& item : list(root.find("hints"))) add_hint(item);
    add_obituaries(root.find("obituaries"));
    database_.classes = thresholds(root.find("classes"));
    database_.turn_thresholds = thresholds(root.find("turn_thresholds"));

    Garbled garbled(sites.size());
    for (const LocationId id : database_.sites.ids())
      garbled[id] = !fill_site(database_.sites[id], *sites[index_of(id)]);
    if (locations != nullptr) check_routes(database_, garbled, locations->key_span, log());
    for (const Node& home : list(root.find("dwarflocs")))
      database_.dwarf_homes.push_back(location(home).value_or(kLimbo));
    settle_release();
    if (!log().failed()) check_built_ins(database_, root, log());
    return std::move(database_);
  }

 private:
  void settle_release() {
    database_.is_since_1_10 = database_.sites.find("LOC_MAZEEND12").has_value();
    database_.marks_depth = database_.is_since_1_10 && std::ranges::any_of(database_.sites, &Site::is_deep);
    if (database_.marks_depth) return;
    const auto hall = database_.sites.find("LOC_MISTHALL");
    for (const LocationId id : database_.sites.ids())
      database_.sites[id].is_deep = hall && id >= *hall && !database_.sites[id].is_outside();
  }

  /// The position of the name in `node`. `noun` finishes "... is not", for the error `code`.
  std::optional<std::uint32_t> look_up(const NameTable& table, const Node& node, const char* code,
                                       std::string_view noun) {
    if (!is_name(&node)) return std::nullopt;
    const std::string name = &table == &motion_words_ ? in_capitals(node.text) : node.text;
    if (const auto found = table.find(name)) return found;
    log().error(node.span, code, fmt::format("{} is not {}", in_quotes(node.text), noun),
                log().suggest(name, table.names()));
    return std::nullopt;
  }

  std::optional<LocationId> location(const Node& name) {
    const auto found = look_up(database_.sites.names, name, "unknown-room", "a location");
    return found ? std::optional(LocationId{*found}) : std::nullopt;
  }

  bool is_message(const Node& name) {
    return look_up(messages_, name, "unknown-message", "one of the 'arbitrary_messages'").has_value();
  }

  void refuse_twice(const Node& name, std::string_view noun) {
    log().error(name.span, "duplicate-name",
                fmt::format("the {} {} is given twice", noun, in_quotes(name.text)));
  }

  std::vector<std::string> words(const Node* node) {
    std::vector<std::string> found;
    for (const Node& word : list(node)) {
      if (!is_name(&word)) continue;
      found.push_back(as_typed(word.text));
      if (found.back().empty() || found.back().find(' ') != std::string::npos)
        log().error(word.span, "wrong-type", in_quotes(word.text) + " must be one word");
    }
    return found;
  }

  void add_motion(const Node& entry) {
    const Node* node = record(&entry, {}, {"words", "oldstyle"}).find("words");
    const MotionId id = database_.motions.add({entry.key, words(node), entry.key_span});
    if (node == nullptr) return;
    for (const Node& word : node->children) {
      if (word.kind == Node::Kind::string && !motion_words_.add(in_capitals(word.text), index_of(id)))
        refuse_twice(word, "motion word");
    }
  }

  void add_verb(const Node& entry) {
    const Node& fields = record(&entry, {}, {"words", "message", "noaction", "oldstyle"});
    database_.verbs.add({.id = entry.key,
                         .words = words(fields.find("words")),
                         .message = text(fields.find("message")),
                         .only_speaks = truth(fields.find("noaction")),
                         .source = entry.key_span});
  }

  void add_object(const Node& entry) {
    const Node& fields = record(&entry, {},
                                {"words", "inventory", "locations", "immovable", "treasure", "states",
                                 "descriptions", "changes", "sounds", "texts"});
    Object object{.id = entry.key,
                  .words = words(fields.find("words")),
                  .inventory = text(fields.find("inventory")),
                  .is_immovable = truth(fields.find("immovable")),
                  .is_treasure = truth(fields.find("treasure")),
                  .descriptions = texts(fields.find("descriptions")),
                  .changes = texts(fields.find("changes")),
                  .sounds = texts(fields.find("sounds")),
                  .texts = texts(fields.find("texts")),
                  .source = entry.key_span};
    for (const Node& state : list(fields.find("states"))) {
      log().limit(object.states.size() + 1, kMostStateLabels, state.span,
                  "an object may have at most {} states");
      if (is_name(&state) && contains(object.states, state.text)) refuse_twice(state, "state");
      object.states.push_back(state.text);
    }
    if (const Node* where = fields.find("locations")) {
      const auto places = where->kind == Node::Kind::array ? where->children : std::span(where, 1);
      if (places.empty() || places.size() > 2) {
        log().error(where->span, "wrong-type", "an object must have one location, or a list of two");
      } else {
        object.place = location(places.front()).value_or(kLimbo);
        if (places.size() == 2) object.second_place = location(places.back()).value_or(kLimbo);
      }
    }
    object.is_immovable |= object.second_place != kLimbo;
    database_.objects.add(std::move(object));
  }

  void add_hint(const Node& item) {
    const Node& fields = record(record(&item, {"hint"}).find("hint"),
                                {"name", "turns", "penalty", "question", "hint"}, {"number"});
    const Node* name = fields.find("name");
    if (is_name(name) && !hints_.add(name->text, database_.hints.size())) refuse_twice(*name, "hint");
    database_.hints.push_back({.name = name != nullptr ? name->text : "",
                               .turns = whole(fields.find("turns"), 0, kLargestFigure),
                               .penalty = whole(fields.find("penalty"), 0, kLargestFigure),
                               .question = text(fields.find("question")),
                               .text = text(fields.find("hint"))});
  }

  void add_obituaries(const Node* node) {
    if (node == nullptr) return;
    for (const Node& item : list(node)) {
      const Node& fields = record(&item, {"query", "yes_response"});
      database_.obituaries.push_back({text(fields.find("query")), text(fields.find("yes_response"))});
    }
    if (database_.obituaries.size() > kMostObituaries) {
      log().error(node->key_span, "too-large",
                  fmt::format("there may be at most {} obituaries", kMostObituaries));
    } else if (node->children.empty() && fits(node, Node::Kind::array)) {
      log().error(node->key_span, "no-obituaries", "there are no obituaries, so the player has no life",
                  "give one for each life, with a 'query' and a 'yes_response'");
    }
  }

  std::vector<Threshold> thresholds(const Node* node) {
    std::vector<Threshold> found;
    for (const Node& item : list(node)) {
      const Node& fields = record(&item, {"threshold"}, {"point_loss", "message"});
      found.push_back({whole(fields.find("threshold"), 0, kLargestFigure),
                       whole(fields.find("point_loss"), 0, kLargestFigure), text(fields.find("message"))});
    }
    return found;
  }

  /// False if its description or its travel table could not all be read.
  bool fill_site(Site& site, const Node& entry) {
    const Node& fields =
        record(&entry, {}, {"description", "conditions", "hints", "sound", "loud", "travel"});
    const Node* description = fields.find("description");
    const Node& prose = record(description, {}, {"long", "short", "maptag"});
    site.long_text = text(prose.find("long"));
    site.short_text = text(prose.find("short"));
    truth(fields.find("loud"));
    if (const Node* sound = unless_null(fields.find("sound"));
        sound != nullptr && sound->text != "SILENT" && is_message(*sound))
      site.sound = sound->text;
    set_flags(site, fields.find("conditions"));
    for (const Node& hint : list(fields.find("hints"))) {
      const Node* name = hint.find("name");
      if (const auto found =
              look_up(hints_, name != nullptr ? *name : hint, "unknown-hint", "one of the 'hints'"))
        site.hints.push_back(*found);
    }

    bool is_whole = fits(&entry, Node::Kind::object) && fits(description, Node::Kind::object) &&
                    fits(prose.find("long"), Node::Kind::string) &&
                    fits(fields.find("travel"), Node::Kind::array);
    for (const Node& rule : list(fields.find("travel"))) {
      log().limit(site.travel.size() + 1, kMostRowsInRoom, rule.span,
                  "a location may have at most {} travel rules");
      is_whole &= fill_row(site.travel.emplace_back(), rule);
    }
    return is_whole;
  }

  void set_flags(Site& site, const Node* conditions) {
    // The last two bear on nothing that is checked. The game does not build with any other.
    const Node& flags = record(
        conditions, {},
        {"LIT", "FLUID", "OILY", "ABOVE", "FOREST", "NOARRR", "NOBACK", "DEEP", "ALLALIKE", "ALLDIFFERENT"},
        Severity::error);
    site.is_deep = truth(flags.find("DEEP"));
    site.is_lit = truth(flags.find("LIT"));
    site.has_fluid = truth(flags.find("FLUID"));
    site.is_oily = truth(flags.find("OILY"));
    site.is_above = truth(flags.find("ABOVE"));
    site.is_forest = truth(flags.find("FOREST"));
    site.bars_pirate = truth(flags.find("NOARRR"));
    site.bars_back = truth(flags.find("NOBACK"));
  }

  bool fill_row(Row& row, const Node& rule) {
    row.source = rule.span;
    const Node& fields = record(&rule, {"verbs", "action"}, {"cond"});
    const Node* verbs = fields.find("verbs");
    bool is_whole = verbs != nullptr && fits(verbs, Node::Kind::array);
    for (const Node& word : list(verbs)) {
      const auto motion = look_up(motion_words_, word, "unknown-motion", "a word of any motion");
      is_whole &= motion.has_value();
      if (motion && !contains(row.motions, MotionId{*motion})) row.motions.push_back(MotionId{*motion});
    }
    if (const Node* condition = unless_null(fields.find("cond"))) is_whole &= set_condition(row, *condition);
    const Node* action = fields.find("action");
    return action != nullptr && set_action(row, *action) && is_whole;
  }

  /// The position in `forms` of the one that `clause` is written in, such as "[carry, OBJECT]".
  std::optional<std::size_t> form_of(const Node& clause, const std::vector<std::string>& forms) {
    if (clause.kind != Node::Kind::array || clause.children.empty()) {
      log().error(clause.span, "wrong-type",
                  fmt::format("{} must be {}", in_quotes(clause.key), listed(forms, "or")));
      return std::nullopt;
    }
    std::vector<std::string_view> heads;
    for (const std::string_view form : forms) heads.push_back(form.substr(1, form.find_first_of(",]") - 1));
    const Node& head = clause.children.front();
    if (!is_name(&head)) return std::nullopt;
    const auto found = position_in(heads, head.text);
    if (!found) {
      const std::string hint = did_you_mean(head.text, heads);
      log().error(head.span, "unknown-word",
                  fmt::format("{} cannot begin with {}", in_quotes(clause.key), in_quotes(head.text)),
                  hint.empty() ? "it can be " + listed(forms, "or") : hint);
      return std::nullopt;
    }
    if (std::cmp_equal(clause.children.size(), std::ranges::count(forms[*found], ',') + 1)) return found;
    log().error(clause.span, "wrong-type", fmt::format("this must have the form {}", forms[*found]));
    return std::nullopt;
  }

  bool set_condition(Row& row, const Node& clause) {
    using When = Row::When;
    constexpr std::array kKinds{When::chance, When::carry, When::with, When::not_in_state, When::no_dwarves};
    const auto form = form_of(
        clause, {"[pct, N]", "[carry, OBJECT]", "[with, OBJECT]", "[not, OBJECT, STATE]", "[nodwarves]"});
    if (!form) return false;
    row.when = kKinds[*form];
    if (row.when == When::chance || row.when == When::no_dwarves) {
      row.percent = static_cast<std::uint32_t>(
          row.when == When::chance ? whole(&clause.children[1], 1, 100, "a percentage") : 100);
      // The game has one code for both.
      if (row.percent == 100) row.when = When::no_dwarves;
      return true;
    }
    const auto object = look_up(database_.objects.names, clause.children[1], "unknown-object", "an object");
    if (!object) return false;
    row.object = ObjectId{*object};
    return row.when != When::not_in_state || set_state(row, clause.children[2]);
  }

  bool set_state(Row& row, const Node& state) {
    const Object& object = database_.objects[row.object];
    const std::string noun = "a state of " + in_quotes(object.id);
    if (state.kind == Node::Kind::number) {
      const std::size_t count = object.states.empty() ? object.descriptions.size() : object.states.size();
      const int last = static_cast<int>(std::clamp<std::size_t>(count, 1, kMostStateLabels)) - 1;
      row.state = static_cast<std::uint32_t>(whole(&state, 0, last, noun));
      return true;
    }
    NameTable states;
    for (std::size_t i = 0; i < object.states.size(); ++i) states.add(object.states[i], i);
    const auto found = look_up(states, state, "unknown-state", noun);
    row.state = found.value_or(0);
    return found.has_value();
  }

  bool set_action(Row& row, const Node& clause) {
    const auto form = form_of(clause, {"[goto, LOCATION]", "[speak, MESSAGE]", "[special, N]"});
    if (!form) return false;
    const Node& argument = clause.children[1];
    if (clause.children.front().text == "goto") {
      const auto destination = location(argument);
      row.destination = destination.value_or(kLimbo);
      return destination.has_value();
    }
    if (clause.children.front().text == "speak") {
      row.then = Row::Then::speak;
      row.message = argument.text;
      return is_message(argument);
    }
    for (const auto& [number, then] : {std::pair{"1", Row::Then::plover_tunnel},
                                       {"2", Row::Then::drop_emerald},
                                       {"3", Row::Then::troll_bridge}}) {
      row.then = then;
      if (argument.kind == Node::Kind::number && argument.text == number) return true;
    }
    log().error(argument.span, "unknown-special", "this is not the number of a special move",
                "1 is the plover tunnel, 2 drops the emerald, and 3 is the troll's bridge");
    return false;
  }

  Database database_;
  NameTable messages_;
  NameTable motion_words_;  ///< In capitals.
  NameTable hints_;
};

}  // namespace

Database load(DiagnosticLog& log) {
  const Node root =
      read_yaml({0, static_cast<std::uint32_t>(log.file().text().size())}, YamlDialect::pyyaml, log);
  if (root.kind == Node::Kind::broken) return {};
  if (root.find("locations") == nullptr && root.find("motions") == nullptr) {
    log.give_up({}, "unknown-format", "this is YAML, but not an Open Adventure database",
                "one has 'motions', 'actions', 'locations', 'objects' and 'obituaries'");
  }
  return DatabaseLoader(log).run(root);
}

}  // namespace clew::cave
