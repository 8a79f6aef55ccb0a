#include "worlds/formats/cave/read/loader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "support/text.hpp"
#include "worlds/formats/cave/read/built_ins.hpp"
#include "worlds/formats/cave/read/routes.hpp"
#include "worlds/formats/cave/read/fields.hpp"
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

/// The names of one kind that the file declares.
struct Roster {
  std::string_view code;  ///< Of the error for a name that is not among them.
  std::string noun;
  std::map<std::string, std::uint32_t, std::less<>> positions;
  std::vector<std::string_view> names;

  bool add(std::string name, std::size_t position) {
    const auto [entry, is_new] = positions.emplace(std::move(name), static_cast<std::uint32_t>(position));
    if (is_new) names.emplace_back(entry->first);
    return is_new;
  }
};

std::string in_capitals(std::string word) {
  for (char& c : word) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return word;
}

class DatabaseLoader {
 public:
  explicit DatabaseLoader(Complaints& complaints) : complaints_(complaints), shapes_(complaints) {}

  Database run(const Node& root) {
    shapes_.record(&root, {"motions", "actions", "locations", "objects", "obituaries"},
                   {"hints", "arbitrary_messages", "classes", "turn_thresholds", "dwarflocs"});
    const Node* locations = root.find("locations");
    const auto sites = shapes_.entries(locations, kMostLocations);
    for (const Node* entry : sites)
      locations_.add(entry->key,
                     index_of(database_.sites.add({.id = entry->key, .source = entry->key_span})));

    for (const Node* entry : shapes_.entries(root.find("arbitrary_messages"), kMostMessages)) {
      database_.messages[entry->key] = shapes_.text(entry);
      messages_.add(entry->key, 0);
    }
    for (const Node* entry : shapes_.entries(root.find("motions"), kMostWordGroups)) add_motion(*entry);
    for (const Node* entry : shapes_.entries(root.find("actions"), kMostWordGroups)) add_verb(*entry);
    for (const Node* entry : shapes_.entries(root.find("objects"), kMostObjects)) add_object(*entry);
    for (const Node& item : shapes_.list(root.find("hints"))) add_hint(item);
    add_obituaries(root.find("obituaries"));
    database_.classes = thresholds(root.find("classes"));
    database_.turn_thresholds = thresholds(root.find("turn_thresholds"));

    Garbled garbled(sites.size());
    for (const LocationId id : database_.sites.ids())
      garbled[id] = !fill_site(database_.sites[id], *sites[index_of(id)]);
    if (locations != nullptr) check_routes(database_, garbled, locations->key_span, complaints_);
    for (const Node& home : shapes_.list(root.find("dwarflocs")))
      database_.dwarf_homes.push_back(LocationId{look_up(locations_, &home).value_or(0)});
    settle_release();
    if (!complaints_.failed()) check_built_ins(database_, root, complaints_);
    return std::move(database_);
  }

 private:
  void settle_release() {
    database_.is_since_1_10 = database_.site("LOC_MAZEEND12").has_value();
    database_.marks_depth = database_.is_since_1_10 && std::ranges::any_of(database_.sites, &Site::is_deep);
    if (database_.marks_depth) return;
    const auto hall = database_.site("LOC_MISTHALL");
    for (const LocationId id : database_.sites.ids())
      database_.sites[id].is_deep = hall && id >= *hall && !database_.sites[id].is_outside();
  }

  std::optional<std::uint32_t> look_up(const Roster& roster, const Node* node) {
    return shapes_.name(node) != nullptr ? look_up(roster, *node, node->text) : std::nullopt;
  }

  std::optional<std::uint32_t> look_up(const Roster& roster, const Node& node, std::string_view name) {
    if (const auto found = roster.positions.find(name); found != roster.positions.end()) return found->second;
    complaints_.error(node.span, std::string(roster.code),
                      fmt::format("{} is not {}", in_quotes(node.text), roster.noun),
                      complaints_.suggest(name, roster.names));
    return std::nullopt;
  }

  void refuse_twice(const Node& name, std::string_view noun) {
    complaints_.error(name.span, "duplicate-name",
                      fmt::format("the {} {} is given twice", noun, in_quotes(name.text)));
  }

  std::vector<std::string> words(const Node* list) {
    std::vector<std::string> found;
    for (const Node& word : shapes_.list(list)) {
      if (shapes_.name(&word) == nullptr) continue;
      found.push_back(as_typed(word.text));
      if (found.back().empty() || found.back().find(' ') != std::string::npos)
        complaints_.error(word.span, "wrong-type", fmt::format("{} must be one word", in_quotes(word.text)));
    }
    return found;
  }

  void add_motion(const Node& entry) {
    const Node* list = shapes_.record(&entry, {}, {"words", "oldstyle"}).find("words");
    const MotionId id = database_.motions.add({entry.key, words(list), entry.key_span});
    if (list == nullptr) return;
    for (const Node& word : list->children) {
      if (word.kind == Node::Kind::string && !motion_words_.add(in_capitals(word.text), index_of(id)))
        refuse_twice(word, "motion word");
    }
  }

  void add_verb(const Node& entry) {
    const Node& fields = shapes_.record(&entry, {}, {"words", "message", "noaction", "oldstyle"});
    database_.verbs.add({.id = entry.key,
                         .words = words(fields.find("words")),
                         .message = shapes_.text(fields.find("message")),
                         .only_speaks = shapes_.truth(fields.find("noaction")),
                         .source = entry.key_span});
  }

  void add_object(const Node& entry) {
    const Node& fields = shapes_.record(&entry, {},
                                        {"words", "inventory", "locations", "immovable", "treasure", "states",
                                         "descriptions", "changes", "sounds", "texts"});
    Object object{.id = entry.key,
                  .words = words(fields.find("words")),
                  .inventory = shapes_.text(fields.find("inventory")),
                  .is_immovable = shapes_.truth(fields.find("immovable")),
                  .is_treasure = shapes_.truth(fields.find("treasure")),
                  .descriptions = shapes_.texts(fields.find("descriptions")),
                  .changes = shapes_.texts(fields.find("changes")),
                  .sounds = shapes_.texts(fields.find("sounds")),
                  .texts = shapes_.texts(fields.find("texts")),
                  .source = entry.key_span};
    for (const Node& state : shapes_.list(fields.find("states"))) {
      if (object.states.size() == kMostStateLabels) {
        complaints_.give_up(state.span, "too-large",
                            fmt::format("an object may have at most {} states", kMostStateLabels));
      }
      if (shapes_.name(&state) != nullptr && std::ranges::count(object.states, state.text) > 0)
        refuse_twice(state, "state");
      object.states.push_back(state.text);
    }
    if (const Node* where = fields.find("locations")) place(object, *where);
    objects_.add(entry.key, index_of(database_.objects.add(std::move(object))));
  }

  void place(Object& object, const Node& where) {
    const auto location = [&](const Node& name) {
      return LocationId{look_up(locations_, &name).value_or(0)};
    };
    if (where.kind != Node::Kind::array) {
      object.place = location(where);
    } else if (where.children.empty() || where.children.size() > 2) {
      complaints_.error(where.span, "wrong-type", "an object must have one location, or a list of two");
    } else {
      object.place = location(where.children.front());
      if (where.children.size() == 2) object.second_place = location(where.children.back());
    }
    object.is_immovable |= object.second_place != kLimbo;
  }

  void add_hint(const Node& item) {
    const Node& fields = shapes_.record(shapes_.record(&item, {"hint"}).find("hint"),
                                        {"name", "turns", "penalty", "question", "hint"}, {"number"});
    const Node* name = shapes_.name(fields.find("name"));
    if (name != nullptr && !hints_.add(name->text, database_.hints.size())) refuse_twice(*name, "hint");
    database_.hints.push_back({.name = name != nullptr ? name->text : "",
                               .turns = shapes_.whole(fields.find("turns"), 0, kLargestFigure),
                               .penalty = shapes_.whole(fields.find("penalty"), 0, kLargestFigure),
                               .question = shapes_.text(fields.find("question")),
                               .text = shapes_.text(fields.find("hint"))});
  }

  void add_obituaries(const Node* list) {
    if (list == nullptr) return;
    for (const Node& item : shapes_.list(list)) {
      const Node& fields = shapes_.record(&item, {"query", "yes_response"});
      database_.obituaries.push_back(
          {shapes_.text(fields.find("query")), shapes_.text(fields.find("yes_response"))});
    }
    if (database_.obituaries.size() > kMostObituaries) {
      complaints_.error(list->key_span, "too-large",
                        fmt::format("there may be at most {} obituaries", kMostObituaries));
    } else if (list->children.empty() &&
               (list->kind == Node::Kind::array || list->kind == Node::Kind::null)) {
      complaints_.error(list->key_span, "no-obituaries", "there are no obituaries, so the player has no life",
                        "give one for each life, with a 'query' and a 'yes_response'");
    }
  }

  std::vector<Threshold> thresholds(const Node* list) {
    std::vector<Threshold> found;
    for (const Node& item : shapes_.list(list)) {
      const Node& fields = shapes_.record(&item, {"threshold"}, {"point_loss", "message"});
      found.push_back({shapes_.whole(fields.find("threshold"), 0, kLargestFigure),
                       shapes_.whole(fields.find("point_loss"), 0, kLargestFigure),
                       shapes_.text(fields.find("message"))});
    }
    return found;
  }

  /// False if its description or its travel table could not all be read.
  bool fill_site(Site& site, const Node& entry) {
    const Node& fields =
        shapes_.record(&entry, {}, {"description", "conditions", "hints", "sound", "loud", "travel"});
    const Node* description = fields.find("description");
    const Node& texts = shapes_.record(description, {}, {"long", "short", "maptag"});
    site.long_text = shapes_.text(texts.find("long"));
    site.short_text = shapes_.text(texts.find("short"));
    site.is_loud = shapes_.truth(fields.find("loud"));
    if (const Node* sound = fields.find("sound"); sound != nullptr && sound->kind != Node::Kind::null &&
                                                  sound->text != "SILENT" && look_up(messages_, sound))
      site.sound = sound->text;
    set_flags(site, fields.find("conditions"));
    for (const Node& hint : shapes_.list(fields.find("hints"))) {
      const Node* name = hint.find("name");
      if (const auto found = look_up(hints_, name != nullptr ? name : &hint)) site.hints.push_back(*found);
    }

    const auto fits = [](const Node* node, Node::Kind kind) {
      return node == nullptr || node->kind == kind || node->kind == Node::Kind::null;
    };
    bool is_whole = fits(&entry, Node::Kind::object) && fits(description, Node::Kind::object) &&
                    fits(texts.find("long"), Node::Kind::string) &&
                    fits(fields.find("travel"), Node::Kind::array);
    for (const Node& rule : shapes_.list(fields.find("travel"))) {
      if (site.travel.size() == kMostRowsInRoom) {
        complaints_.give_up(rule.span, "too-large",
                            fmt::format("a location may have at most {} travel rules", kMostRowsInRoom));
      }
      is_whole &= fill_row(site.travel.emplace_back(), rule);
    }
    return is_whole;
  }

  void set_flags(Site& site, const Node* conditions) {
    // The last two bear on nothing that is checked. The game does not build with any other.
    const Node& flags = shapes_.record(
        conditions, {},
        {"LIT", "FLUID", "OILY", "ABOVE", "FOREST", "NOARRR", "NOBACK", "DEEP", "ALLALIKE", "ALLDIFFERENT"},
        Severity::error);
    site.is_deep = shapes_.truth(flags.find("DEEP"));
    site.is_lit = shapes_.truth(flags.find("LIT"));
    site.has_fluid = shapes_.truth(flags.find("FLUID"));
    site.is_oily = shapes_.truth(flags.find("OILY"));
    site.is_above = shapes_.truth(flags.find("ABOVE"));
    site.is_forest = shapes_.truth(flags.find("FOREST"));
    site.bars_pirate = shapes_.truth(flags.find("NOARRR"));
    site.bars_back = shapes_.truth(flags.find("NOBACK"));
  }

  bool fill_row(Row& row, const Node& rule) {
    row.source = rule.span;
    const Node& fields = shapes_.record(&rule, {"verbs", "action"}, {"cond"});
    const Node* verbs = fields.find("verbs");
    bool is_whole = verbs != nullptr && (verbs->kind == Node::Kind::array || verbs->kind == Node::Kind::null);
    for (const Node& word : shapes_.list(verbs)) {
      const auto motion = shapes_.name(&word) != nullptr
                              ? look_up(motion_words_, word, in_capitals(word.text))
                              : std::nullopt;
      is_whole &= motion.has_value();
      if (motion && std::ranges::count(row.motions, MotionId{*motion}) == 0)
        row.motions.push_back(MotionId{*motion});
    }
    if (const Node* condition = fields.find("cond");
        condition != nullptr && condition->kind != Node::Kind::null)
      is_whole &= set_condition(row, *condition);
    const Node* action = fields.find("action");
    return action != nullptr && set_action(row, *action) && is_whole;
  }

  /// The position in `forms` of the one that `clause` is written in, such as "[carry, OBJECT]".
  std::optional<std::size_t> form_of(const Node& clause, const std::vector<std::string>& forms) {
    if (clause.kind != Node::Kind::array || clause.children.empty()) {
      complaints_.error(clause.span, "wrong-type",
                        fmt::format("{} must be {}", in_quotes(clause.key), listed(forms, "or")));
      return std::nullopt;
    }
    std::vector<std::string_view> heads;
    for (const std::string_view form : forms) heads.push_back(form.substr(1, form.find_first_of(",]") - 1));
    const Node& head = clause.children.front();
    if (shapes_.name(&head) == nullptr) return std::nullopt;
    const auto found = static_cast<std::size_t>(std::ranges::find(heads, head.text) - heads.begin());
    if (found == forms.size()) {
      const std::string hint = did_you_mean(head.text, heads);
      complaints_.error(head.span, "unknown-word",
                        fmt::format("{} cannot begin with {}", in_quotes(clause.key), in_quotes(head.text)),
                        hint.empty() ? fmt::format("it can be {}", listed(forms, "or")) : hint);
      return std::nullopt;
    }
    if (std::cmp_equal(clause.children.size(), std::ranges::count(forms[found], ',') + 1)) return found;
    complaints_.error(clause.span, "wrong-type", fmt::format("this must have the form {}", forms[found]));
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
          row.when == When::chance ? shapes_.whole(&clause.children[1], 1, 100, "a percentage") : 100);
      // The game has one code for both.
      if (row.percent == 100) row.when = When::no_dwarves;
      return true;
    }
    const auto object = look_up(objects_, &clause.children[1]);
    if (!object) return false;
    row.object = ObjectId{*object};
    return row.when != When::not_in_state || set_state(row, clause.children[2]);
  }

  bool set_state(Row& row, const Node& state) {
    const Object& object = database_.objects[row.object];
    if (state.kind == Node::Kind::number) {
      const std::size_t count = object.states.empty() ? object.descriptions.size() : object.states.size();
      const int last = static_cast<int>(std::clamp<std::size_t>(count, 1, kMostStateLabels)) - 1;
      row.state = static_cast<std::uint32_t>(
          shapes_.whole(&state, 0, last, fmt::format("a state of {}", in_quotes(object.id))));
      return true;
    }
    Roster states{"unknown-state", fmt::format("a state of {}", in_quotes(object.id))};
    for (std::size_t i = 0; i < object.states.size(); ++i) states.add(object.states[i], i);
    const auto found = look_up(states, &state);
    row.state = found.value_or(0);
    return found.has_value();
  }

  bool set_action(Row& row, const Node& clause) {
    const auto form = form_of(clause, {"[goto, LOCATION]", "[speak, MESSAGE]", "[special, N]"});
    if (!form) return false;
    const Node& argument = clause.children[1];
    if (clause.children.front().text == "goto") {
      const auto destination = look_up(locations_, &argument);
      row.destination = LocationId{destination.value_or(0)};
      return destination.has_value();
    }
    if (clause.children.front().text == "speak") {
      row.then = Row::Then::speak;
      row.message = argument.text;
      return look_up(messages_, &argument).has_value();
    }
    for (const auto& [number, then] : {std::pair{"1", Row::Then::plover_tunnel},
                                       {"2", Row::Then::drop_emerald},
                                       {"3", Row::Then::troll_bridge}}) {
      row.then = then;
      if (argument.kind == Node::Kind::number && argument.text == number) return true;
    }
    complaints_.error(argument.span, "unknown-special", "this is not the number of a special move",
                      "1 is the plover tunnel, 2 drops the emerald, and 3 is the troll's bridge");
    return false;
  }

  Complaints& complaints_;
  Shapes shapes_;
  Database database_;
  Roster locations_{"unknown-room", "a location"};
  Roster objects_{"unknown-object", "an object"};
  Roster messages_{"unknown-message", "one of the 'arbitrary_messages'"};
  Roster motion_words_{"unknown-motion", "a word of any motion"};
  Roster hints_{"unknown-hint", "one of the 'hints'"};
};

}  // namespace

std::optional<Database> load(Complaints& complaints) {
  const Node root = read_yaml({0, static_cast<std::uint32_t>(complaints.file().text().size())},
                              YamlDialect::pyyaml, complaints);
  if (root.kind == Node::Kind::broken) return std::nullopt;
  if (root.find("locations") == nullptr && root.find("motions") == nullptr) {
    complaints.error({}, "unknown-format", "this is YAML, but not an Open Adventure database",
                     "one has 'motions', 'actions', 'locations', 'objects' and 'obituaries'");
    return std::nullopt;
  }
  Database database = DatabaseLoader(complaints).run(root);
  if (complaints.failed()) return std::nullopt;
  return database;
}

}  // namespace clew::cave
