// The ids that the game's code knows, and that clew's rules therefore attach to.

#include <fmt/format.h>

#include <array>
#include <set>

#include "support/text.hpp"
#include "worlds/formats/cave/read/loader.hpp"

namespace clew::cave {
namespace {

/// Lists are separated by spaces.
struct BuiltIn {
  std::string_view id;
  /// The objects whose rules cannot do without it. "^JADE" is JADE if it starts nowhere.
  std::string_view needed_by = {};
  /// An entry of another id with one of these words is taken for it...
  std::string_view words = {};
  /// ...in a cave with one of these objects or actions. If none is given, it must have states.
  std::string_view bears_on = {};
};

constexpr auto kBuiltInObjects = std::to_array<BuiltIn>({
    {"KEYS", "GRATE CHAIN"},
    {"LAMP", "", "lamp lante"},
    {"GRATE", "", "grate"},
    {"CAGE", "BIRD"},
    {"ROD", "FISSURE ^JADE", "rod", "BIRD"},
    {"ROD2"},
    {"STEPS", "^JADE"},
    {"BIRD", "SNAKE ^JADE", "bird"},
    {"DOOR", "", "door"},
    {"PILLOW", "VASE"},
    {"SNAKE", "", "snake"},
    {"FISSURE", "", "fissu"},
    {"CLAM", "^PEARL ^OYSTER", "clam", "TRIDENT"},
    {"OYSTER", "", "oyste", "CLAM"},
    {"MAGAZINE"},
    {"DWARF"},
    {"KNIFE"},
    {"FOOD", "BEAR", "food ratio", "EAT"},
    {"BOTTLE", "DOOR PLANT URN", "bottl"},
    {"WATER", "", "water", "BOTTLE"},
    {"OIL", "", "oil", "BOTTLE"},
    {"MIRROR"},
    {"PLANT", "PLANT2", "plant"},
    {"PLANT2", "", "plant", "PLANT"},
    {"AXE", "", "axe"},
    {"DRAGON", "", "drago"},
    {"CHASM", "", "chasm"},
    {"TROLL", "", "troll"},
    {"TROLL2", "", "troll", "TROLL"},
    {"BEAR", "", "bear"},
    {"MESSAG", "", "messa", "^CHEST"},
    {"VOLCANO"},
    {"VEND", "^BATTERY", "machi vendi"},
    {"BATTERY", "", "batte", "VEND"},
    {"OGRE", "", "ogre", "ATTACK"},
    {"URN", "^AMBER ^CAVITY", "urn"},
    {"CAVITY", "", "cavit"},
    {"BLOOD", "", "blood", "DRAGON"},
    {"RESER", "", "reser"},
    {"SIGN"},
    {"NUGGET"},
    {"COINS", "VEND"},
    {"CHEST"},
    {"EGGS", "", "eggs egg", "FOO FUM"},
    {"TRIDENT", "CLAM"},
    {"VASE", "", "vase"},
    {"EMERALD", "CAVITY ^CAVITY"},
    {"PYRAMID"},
    {"PEARL", "", "pearl", "CLAM"},
    {"RUG", "", "rug"},
    {"CHAIN", "BEAR", "chain"},
    {"RUBY", "CAVITY ^CAVITY"},
    {"JADE"},
    {"AMBER", "CAVITY ^CAVITY"},
    {"SAPPH", "CAVITY ^CAVITY"},
});

/// The rooms that a rule leads to or tests, and that are not in every cave.
constexpr auto kBuiltInRooms = std::to_array<BuiltIn>({{"LOC_SECRET5", "DRAGON"},
                                                       {"LOC_CULDESAC", "^PEARL"},
                                                       {"LOC_DEADEND13", "^MESSAG"},
                                                       {"LOC_RESBOTTOM", "RESER"}});
/// The rest bear on replies, dwarves and the score, or on which rooms must be reached.
constexpr std::string_view kLesserRooms =
    "LOC_NE LOC_SW LOC_GIANTROOM LOC_Y2 LOC_GRATE LOC_WITTSEND LOC_NUGGET LOC_LONGWEST LOC_VALLEY LOC_SLIT "
    "LOC_COBBLE LOC_DEBRIS LOC_AWKWARD LOC_PITTOP LOC_KINGHALL LOC_WESTBANK LOC_ALIKE3 LOC_COMPLEX "
    "LOC_MISTHALL";

/// These never reach the travel table.
constexpr auto kBuiltInMotions = std::to_array<BuiltIn>(
    {{"BACK", "", "back"}, {"NUL", "", "null nowhe"}, {"LOOK", "", "look"}, {"CAVE", "", "cave"}});

constexpr std::string_view kBuiltInVerbs =
    "CARRY DROP SAY UNLOCK NOTHING LOCK LIGHT EXTINGUISH WAVE TAME GO ATTACK POUR EAT DRINK RUB THROW QUIT "
    "FIND INVENTORY FEED FILL BLAST SCORE FEE FIE FOE FOO FUM BRIEF READ BREAK WAKE SAVE RESUME FLY LISTEN "
    "PART";
/// Not every release has these.
constexpr std::string_view kMinorVerbs = "SEED WASTE";

constexpr const char* kIfRenamed = "if it was renamed, give it that id again";

bool is_listed(std::string_view list, std::string_view word) { return contains(split(list, ' '), word); }

bool has_word_of(const std::vector<std::string>& words, const BuiltIn& known) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return is_listed(known.words, word.substr(0, kLettersRead)); });
}

bool is_built_in(const Object& object) { return contains(kBuiltInObjects, object.id, &BuiltIn::id); }

class BuiltInChecker {
 public:
  BuiltInChecker(const Database& database, const Node& root, DiagnosticLog& log)
      : database_(database),
        root_(root),
        log_(log),
        is_whole_game_(4 * static_cast<std::size_t>(std::ranges::count_if(database.objects, is_built_in)) >=
                       3 * kBuiltInObjects.size()) {
    for (const Site& site : database.sites) {
      for (const Row& row : site.travel) {
        if (row.when == Row::When::carry || row.when == Row::When::with) asked_for_.insert(row.object);
        taken_motions_.insert(row.motions.begin(), row.motions.end());
        takes_any_motion_ |= row.motions.empty() && !site.is_forced();
        has_tunnel_ |= row.then == Row::Then::plover_tunnel;
      }
    }
  }

  void run() {
    for (const BuiltIn& known : kBuiltInObjects) {
      if (!database_.objects.find(known.id)) miss_object(known);
    }
    for (const ObjectId id : database_.objects.ids()) {
      if (!is_built_in(database_.objects[id]) && !renamed_.contains(&database_.objects[id])) check_plain(id);
    }
    check_rooms();
    check_motions();
    check_verbs();
  }

 private:
  [[nodiscard]] Span section(std::string_view name) const { return root_.find(name)->key_span; }

  /// The first of `ids` that is in play.
  [[nodiscard]] const Object* first_of(std::string_view ids) const {
    for (const std::string& id : split(ids, ' ')) {
      const bool is_hidden = id.starts_with('^');
      const Object& object = database_.objects.named(id.substr(is_hidden ? 1 : 0));
      if (!object.id.empty() && (object.place == kLimbo) == is_hidden) return &object;
    }
    return nullptr;
  }

  [[nodiscard]] bool looks_like(const Object& object, const BuiltIn& known) const {
    if (is_built_in(object)) return false;
    for (const KnownState& state : known_states(known.id)) {
      if (contains(object.states, state.label)) return true;
    }
    if (!has_word_of(object.words, known)) return false;
    if (known.bears_on.empty()) return object.states.size() > 1;
    return first_of(known.bears_on) != nullptr || std::ranges::any_of(database_.verbs, [&](const Verb& verb) {
             return is_listed(known.bears_on, verb.id);
           });
  }

  void refuse_alias(Span at, std::string_view id, std::string_view known, const char* code) {
    log_.error(at, code,
               fmt::format("{} seems to be {} under another id, so the game's rules cannot find it",
                           in_quotes(id), known),
               fmt::format("call it {}; or, if it is something else, give it other words and states", known));
  }

  void require_in_whole_game(std::string_view id, std::string_view in, const char* code) {
    if (!is_whole_game_) return;
    log_.error(section(in), code, fmt::format("there is no {}, which the game's rules need", id), kIfRenamed);
  }

  void miss_object(const BuiltIn& known) {
    for (const Object& object : database_.objects) {
      if (renamed_.contains(&object) || !looks_like(object, known)) continue;
      renamed_.insert(&object);
      return refuse_alias(object.source, object.id, known.id, "missing-object");
    }
    const Object* user = first_of(known.needed_by);
    if (user == nullptr && (known.id != "EMERALD" || !has_tunnel_))
      return require_in_whole_game(known.id, "objects", "missing-object");
    log_.error(user != nullptr ? user->source : section("objects"), "missing-object",
               fmt::format("there is no {}, which the rules of {} need", known.id,
                           user != nullptr ? user->id : "the plover tunnel"),
               fmt::format("{}; to do without it, add '- {}: {{}}' to the objects", kIfRenamed, known.id));
  }

  void check_plain(ObjectId id) {
    const Object& object = database_.objects[id];
    const bool is_wanted = (object.is_treasure && !object.inventory.empty()) || asked_for_.contains(id);
    if (is_wanted && object.place == kLimbo && object.second_place == kLimbo) {
      log_.error(
          object.source, "missing-object",
          in_quotes(object.id) + " starts nowhere, and no rule of the game brings an object of that id",
          "give it a location; or, if it is one of the game's, such as CHEST, PEARL, JADE or AMBER, that id");
    } else if (object.states.size() > 1) {
      log_.warn(object.source, "unused-field",
                fmt::format("no rule of the game knows the id {}, so its state never changes",
                            in_quotes(object.id)));
    }
  }

  void require_room(std::string_view id, const Object* user) {
    const auto found = database_.sites.find(id);
    if (user == nullptr) {
      if (!found) require_in_whole_game(id, "locations", "missing-room");
    } else if (!found) {
      log_.error(user->source, "missing-room",
                 fmt::format("there is no {}, which the rules of {} need", id, user->id), kIfRenamed);
    } else if (database_.sites[*found].is_forced()) {
      log_.error(database_.sites[*found].source, "bad-travel",
                 fmt::format("{}, which the rules of {} need, must not be a forced room", id, user->id),
                 "give its first travel rule some verbs");
    }
  }

  void check_rooms() {
    for (const BuiltIn& known : kBuiltInRooms) require_room(known.id, first_of(known.needed_by));
    const Object* chest = first_of("^CHEST");
    const Object* flier = first_of("CAVITY ^CAVITY") != nullptr ? first_of("RUG") : nullptr;
    if (database_.sites.find(database_.pirate_den())) {
      require_room(database_.pirate_den(), chest);
    } else if (chest != nullptr || is_whole_game_) {
      log_.error(chest != nullptr ? chest->source : section("locations"), "missing-room",
                 "there is no LOC_MAZEEND12, where the pirate hides his CHEST",
                 "if it was renamed, give it that id again; before release 1.10 it is LOC_DEADEND12");
    }
    require_room("LOC_CLIFF", flier);
    if (database_.is_since_1_10) require_room("LOC_LEDGE", flier);
    if (!is_whole_game_ && !database_.marks_depth) require_room("LOC_MISTHALL", chest);
    for (const std::string& id : split(kLesserRooms, ' ')) require_room(id, nullptr);
  }

  void check_motions() {
    for (const BuiltIn& known : kBuiltInMotions) {
      if (database_.motions.find(known.id)) continue;
      require_in_whole_game(known.id, "motions", "missing-motion");
      for (const MotionId id : database_.motions.ids()) {
        const Motion& motion = database_.motions[id];
        if (!is_whole_game_ && (takes_any_motion_ || taken_motions_.contains(id)) &&
            has_word_of(motion.words, known))
          refuse_alias(motion.source, motion.id, known.id, "missing-motion");
      }
    }
  }

  void check_verbs() {
    std::vector<std::string> absent = split(kBuiltInVerbs, ' ');
    std::erase_if(absent, [&](const std::string& id) { return database_.verbs.find(id).has_value(); });
    bool has_stray = false;
    for (const Verb& verb : database_.verbs) {
      if (verb.only_speaks || verb.words.empty() || is_listed(kBuiltInVerbs, verb.id) ||
          is_listed(kMinorVerbs, verb.id))
        continue;
      has_stray = true;
      std::string hint = log_.suggest(verb.id, {absent.begin(), absent.end()});
      if (hint.empty())
        hint =
            "give it the game's id, such as CARRY or UNLOCK; or 'noaction: true', if it only gives its "
            "message";
      log_.error(verb.source, "unknown-action", "the game has no rule for the action " + in_quotes(verb.id),
                 hint);
    }
    for (const std::string& id : absent) {
      if (!has_stray) require_in_whole_game(id, "actions", "missing-action");
    }
  }

  const Database& database_;
  const Node& root_;
  DiagnosticLog& log_;
  bool is_whole_game_;
  std::set<const Object*> renamed_;
  // What the travel table has.
  std::set<ObjectId> asked_for_;
  std::set<MotionId> taken_motions_;
  bool takes_any_motion_ = false;
  bool has_tunnel_ = false;
};

}  // namespace

std::span<const KnownState> known_states(std::string_view object) {
  static const std::map<std::string_view, std::vector<KnownState>> states{
      {"LAMP", {{"LAMP_DARK", "off"}, {"LAMP_BRIGHT", "on"}}},
      {"GRATE", {{"GRATE_CLOSED", "locked"}, {"GRATE_OPEN", "open"}}},
      {"BIRD",
       {{"BIRD_UNCAGED", "uncaged"}, {"BIRD_CAGED", "caged"}, {"BIRD_FOREST_UNCAGED", "free in the forest"}}},
      {"DOOR", {{"DOOR_RUSTED", "rusted shut"}, {"DOOR_UNRUSTED", "oiled"}}},
      {"SNAKE", {{"SNAKE_BLOCKS", "in the way"}, {"SNAKE_CHASED", "chased off"}}},
      {"FISSURE", {{"UNBRIDGED", "unbridged"}, {"BRIDGED", "bridged"}}},
      {"BOTTLE",
       {{"WATER_BOTTLE", "full of water"}, {"EMPTY_BOTTLE", "empty"}, {"OIL_BOTTLE", "full of oil"}}},
      {"PLANT",
       {{"PLANT_THIRSTY", "tiny"}, {"PLANT_BELLOWING", "half grown"}, {"PLANT_GROWN", "full grown"}}},
      {"AXE", {{"AXE_HERE", "free to take"}, {"AXE_LOST", "beside the bear"}}},
      {"DRAGON", {{"DRAGON_BARS", "alive"}, {"DRAGON_DEAD", "dead"}, {"DRAGON_BLOODLESS", "dead and dry"}}},
      {"CHASM", {{"TROLL_BRIDGE", "bridged"}, {"BRIDGE_WRECKED", "without its bridge"}}},
      {"TROLL",
       {{"TROLL_UNPAID", "waiting for a crossing"},
        {"TROLL_PAIDONCE", "owed a new toll"},
        {"TROLL_GONE", "gone for good"}}},
      {"BEAR",
       {{"UNTAMED_BEAR", "fierce"},
        {"SITTING_BEAR", "fed"},
        {"CONTENTED_BEAR", "unchained"},
        {"BEAR_DEAD", "dead"}}},
      {"VEND", {{"VEND_BLOCKS", "against the wall"}, {"VEND_UNBLOCKS", "swung aside"}}},
      {"URN", {{"URN_EMPTY", "empty"}, {"URN_DARK", "full of oil"}, {"URN_LIT", "lit"}}},
      {"CAVITY", {{"CAVITY_FULL", "full"}, {"CAVITY_EMPTY", "empty"}}},
      {"RESER", {{"WATERS_UNPARTED", "unparted"}, {"WATERS_PARTED", "parted"}}},
      {"VASE", {{"VASE_WHOLE", "whole"}, {"VASE_DROPPED", "in shards"}, {"VASE_BROKEN", "smashed"}}},
      {"RUG", {{"RUG_FLOOR", "free to take"}, {"RUG_DRAGON", "under the dragon"}, {"RUG_HOVER", "hovering"}}},
      {"CHAIN",
       {{"CHAIN_HEAP", "unlocked"}, {"CHAINING_BEAR", "on the bear"}, {"CHAIN_FIXED", "locked to the wall"}}},
  };
  const auto found = states.find(object);
  return found != states.end() ? found->second : std::span<const KnownState>();
}

void check_built_ins(const Database& database, const Node& root, DiagnosticLog& log) {
  BuiltInChecker(database, root, log).run();
}

}  // namespace clew::cave
