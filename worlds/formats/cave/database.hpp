#pragma once

// Open Adventure's adventure.yaml as plain data, with every name resolved.

#include <map>
#include <tuple>

#include "support/id_vector.hpp"
#include "worlds/source/name_table.hpp"
#include "worlds/source/source_file.hpp"
#include "worlds/source/words.hpp"

namespace clew::cave {

// Each is a position in its section of the file.
enum class MotionId : std::uint32_t {};
enum class LocationId : std::uint32_t {};
enum class ObjectId : std::uint32_t {};
enum class VerbId : std::uint32_t {};

/// LOC_NOWHERE, which is always first: where the dead are, and things that are out of play.
inline constexpr LocationId kLimbo{0};

/// How much of a word the parser reads.
inline constexpr std::size_t kLettersRead = 5;

struct Motion {
  std::string id;
  std::vector<std::string> words;  ///< In lower case.
  Span source;
};

/// An entry of `actions`.
struct Verb {
  std::string id;
  std::vector<std::string> words;
  std::string message;
  bool only_speaks = false;  ///< `noaction`
  Span source;
};

/// One rule of a location's travel table.
struct Row {
  enum class When { always, chance, carry, with, not_in_state, no_dwarves };
  enum class Then { go, speak, plover_tunnel, drop_emerald, troll_bridge };

  std::vector<MotionId> motions;  ///< If empty, any motion takes it.
  When when = When::always;
  std::uint32_t percent = 0;
  ObjectId object{};
  std::uint32_t state = 0;
  Then then = Then::go;
  LocationId destination{};
  std::string message;  ///< A key of `messages`.
  Span source;

  /// All of it but its verbs.
  [[nodiscard]] auto gist() const {
    return std::tie(when, percent, object, state, then, destination, message);
  }
};

struct Site {
  std::string id;
  std::string long_text;
  std::string short_text;
  bool is_lit = false;
  bool has_fluid = false;
  bool is_oily = false;
  bool is_above = false;
  bool is_forest = false;
  /// Dwarves and the pirate roam here.
  bool is_deep = false;
  bool bars_pirate = false;        ///< NOARRR
  bool bars_back = false;          ///< NOBACK
  std::string sound;               ///< A key of `messages`, or empty.
  std::vector<std::size_t> hints;  ///< Positions in `Database::hints`.
  /// A row that can fail has another after it, and forced rooms do not forward in a circle.
  std::vector<Row> travel;
  Span source;

  /// The player is moved on before they can type.
  [[nodiscard]] bool is_forced() const { return !travel.empty() && travel.front().motions.empty(); }
  [[nodiscard]] bool is_outside() const { return is_above || is_forest; }
};

struct Object {
  std::string id;
  std::vector<std::string> words;
  std::string inventory;
  LocationId place = kLimbo;
  LocationId second_place = kLimbo;
  bool is_immovable = false;  ///< As the file says, or because it has two places.
  bool is_treasure = false;
  std::vector<std::string> states;
  /// By state. A null is an empty text, and a list may be short.
  std::vector<std::string> descriptions;
  std::vector<std::string> changes;
  std::vector<std::string> sounds;
  std::vector<std::string> texts;
  Span source;

  [[nodiscard]] bool starts_at(LocationId location) const {
    return location == place || location == second_place;
  }
};

struct Hint {
  std::string name;
  int turns = 0;
  int penalty = 0;
  std::string question;
  std::string text;
};

struct Obituary {
  std::string query;
  std::string yes_response;
};

/// An entry of `classes`, or of `turn_thresholds`.
struct Threshold {
  int threshold = 0;
  int point_loss = 0;
  std::string message;
};

/// The entries of one section of the file, by position and by id.
template <class Id, class Entry>
struct Section : IdVector<Id, Entry> {
  Id add(Entry entry) {
    names.add(entry.id, this->size());
    return IdVector<Id, Entry>::add(std::move(entry));
  }
  [[nodiscard]] std::optional<Id> find(std::string_view id) const {
    const auto position = names.find(id);
    return position ? std::optional(Id{*position}) : std::nullopt;
  }
  /// A blank entry, if there is none with that id.
  [[nodiscard]] const Entry& named(std::string_view id) const {
    static const Entry blank;
    const auto found = find(id);
    return found ? (*this)[*found] : blank;
  }

  NameTable names;
};

/// It has LOC_NOWHERE first, and LOC_START and LOC_BUILDING, which are not forced. What else the rules name
/// may be missing only where check_built_ins() allows: the rule is then left out, or is silent.
struct Database {
  Section<MotionId, Motion> motions;
  Section<VerbId, Verb> verbs;
  Section<LocationId, Site> sites;
  Section<ObjectId, Object> objects;
  std::map<std::string, std::string, std::less<>> messages;
  std::vector<Hint> hints;
  std::vector<Obituary> obituaries;  ///< One for each life.
  std::vector<Threshold> classes;
  std::vector<Threshold> turn_thresholds;
  std::vector<LocationId> dwarf_homes;  ///< `dwarflocs`, which only later releases have.
  /// Release 1.10 renamed the pirate's den, and mended the rules of the rug and the clam.
  bool is_since_1_10 = false;
  /// The condition DEEP says which rooms are deep, and not their place after LOC_MISTHALL.
  bool marks_depth = false;

  /// Limbo, if there is none with that id.
  [[nodiscard]] LocationId location(std::string_view id) const { return sites.find(id).value_or(kLimbo); }
  [[nodiscard]] std::string message(std::string_view key) const {
    const auto found = messages.find(key);
    return found == messages.end() ? "" : found->second;
  }
  [[nodiscard]] std::string_view pirate_den() const {
    return is_since_1_10 ? "LOC_MAZEEND12" : "LOC_DEADEND12";
  }

  /// Where `row` leads from `from`, unless it only speaks or drops the emerald.
  [[nodiscard]] LocationId far_end(LocationId from, const Row& row) const {
    if (row.then == Row::Then::plover_tunnel)
      return location(sites[from].id == "LOC_PLOVER" ? "LOC_ALCOVE" : "LOC_PLOVER");
    if (row.then != Row::Then::troll_bridge) return row.destination;
    const Object& troll = objects.named("TROLL");
    return troll.place == from ? troll.second_place : troll.place;
  }
};

}  // namespace clew::cave
