#pragma once

// What a vault's files say, checked and typed. docs/formats/halfstreet.md gives the format.

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "worlds/datum.hpp"
#include "worlds/model/building.hpp"
#include "worlds/source/name_table.hpp"
#include "worlds/source/words.hpp"
#include "worlds/world.hpp"

namespace clew::halfstreet {

inline constexpr std::array kDirections{"n", "s", "e", "w", "u", "d"};
inline constexpr std::array kLevels{"steady", "shaken", "reeling", "returning"};
/// Of a flame's turns, a lighter's charges and the maze's moves. Each value is one of a variable's.
inline constexpr int kLongestCount = 10'000;

/// A string, and where it was typed.
struct Name {
  std::string id;
  Span at;
};

/// A flag or a piece of item state, and a value for it.
struct Setting {
  std::string key;
  Datum value;
  Span at;
};
using Settings = std::vector<Setting>;

/// The things of one kind, in the order of their files. An id must not change once it is added.
template <class Thing>
struct Things : std::vector<Thing> {
  const char* noun = "";
  NameTable ids;

  void add(Thing thing) {
    ids.add(thing.name.id, this->size());
    this->push_back(std::move(thing));
  }
  [[nodiscard]] std::optional<Value> find(std::string_view id) const { return ids.find(id); }
  /// The position of one that is known to be there.
  [[nodiscard]] Value of(const Name& name) const { return find(name.id).value(); }
};

/// What a typed line can name.
struct Noun {
  Name name;
  std::string brief;
  std::vector<std::string> phrases;
};

struct Exit {
  Name to;
  std::optional<Name> lock;
  std::optional<ProseId> locked_text;
  std::optional<Span> key;  ///< Of its field, unless the fields are between braces.
};

struct Room {
  Name name;
  std::string title;
  std::array<std::optional<Exit>, kDirections.size()> exits;
  std::vector<Name> items;
  std::optional<Name> encounter;
  bool safe = false;
  std::optional<ProseId> description;
  std::string examined;
  /// A rule sends the player here, but no file describes it.
  bool is_phantom = false;
};

struct Item : Noun {
  bool takeable = false;
  bool lightable = false;
  bool lighter = false;
  Span takeable_at;
  Settings initial;
  ProseId description{};
  std::optional<ProseId> read;
  std::optional<ProseId> lit;
  std::optional<ProseId> extinguished;
  std::optional<ProseId> empty;
};

struct Transition {
  Name verb;
  std::optional<Name> target;  ///< Missing for any.
  std::optional<Name> item;
  Settings state;
  Name to;
  int cost = 0;
  Settings flags;
  std::optional<ProseId> narration;
};

struct Phase {
  Name name;
  std::optional<ProseId> description;
  std::vector<Transition> transitions;
};

struct Encounter : Noun {
  Name initial;
  Things<Phase> phases;
  Settings flags;  ///< Set when it resolves.
  std::optional<Name> retreat;
  std::optional<ProseId> retreat_text;
  std::optional<ProseId> wrong_verb_text;

  [[nodiscard]] std::string resolved_flag() const { return name.id + ".resolved"; }
  /// Of all its phases.
  [[nodiscard]] std::vector<const Transition*> transitions() const {
    std::vector<const Transition*> all;
    for (const Phase& phase : phases) {
      for (const Transition& one : phase.transitions) all.push_back(&one);
    }
    return all;
  }
};

struct Finale {
  Name name;
  Settings flags;
  std::string text;
};

struct Maze {
  Name destination;
  Name wake;
  Name reset;
  int max_moves = 0;
};

/// A file of `actions/`.
struct Recipe {
  Name name;
  std::set<std::string> verbs;
  std::vector<Name> held;
  std::vector<Name> visible;
  std::vector<Name> consumes;
  bool has_consumes = false;  ///< The field is there, even if it lists nothing.
  std::optional<Name> counted_item;
  std::string counted_key;
  Settings flags;
  std::optional<Maze> maze;
  std::map<std::string, ProseId, std::less<>> texts;

  [[nodiscard]] std::vector<Name> required() const { return joined(held, visible); }
  /// The ids of what it requires, in order, if one or two nouns can name all of that.
  [[nodiscard]] std::optional<std::pair<std::string, std::string>> nouns() const {
    std::set<std::string> ids;
    for (const Name& item : required()) ids.insert(item.id);
    if (ids.empty() || ids.size() > 2) return std::nullopt;
    return std::pair(*ids.begin(), *ids.rbegin());
  }
  [[nodiscard]] std::optional<ProseId> text(std::string_view section) const {
    const auto found = texts.find(section);
    return found != texts.end() ? std::optional(found->second) : std::nullopt;
  }
};

struct Grammar {
  std::array<std::vector<std::string>, kDirections.size()> directions;
  std::vector<std::string> prepositions;
  std::vector<std::string> stop_words;
  std::set<std::string> bare_verbs;
  std::set<std::string> meta_verbs;
  /// Each verb and its spellings, in the order of the file.
  std::vector<std::pair<std::string, std::vector<std::string>>> verbs;
  Span source;
};

struct Light {
  bool enabled = true;
  int max_turns = 6;
  bool burns_on_move = true;
  bool burns_on_wait = true;
  std::string lit = "lit";
  std::string burn = "burn";
};

/// Levels are positions in kLevels.
struct Resolve {
  bool enabled = true;
  std::vector<Value> ladder{0, 1, 2, 3};
  int wrong_verb_cost = 1;
  int recovery = 1;
  Value retreat_at = 3;
  Value after_retreat = 1;
};

struct Vault {
  About about;
  Name start;
  std::vector<Name> inventory;
  std::vector<Name> priority;
  std::string help;
  std::string ended;
  Grammar grammar;
  Light light;
  Resolve resolve;
  Things<Room> rooms{{}, "room"};
  Things<Item> items{{}, "item"};
  Things<Encounter> encounters{{}, "encounter"};
  Things<Finale> finales{{}, "ending"};
  Things<Recipe> recipes{{}, "action"};
  /// The stock replies, by their names in messages.md.
  std::map<std::string, ProseId, std::less<>> replies;
  IdVector<ProseId, Prose> prose;

  /// Each value that some rule gives a flag by name.
  [[nodiscard]] Settings assignments() const {
    Settings all;
    for (const Encounter& encounter : encounters) extend(all, encounter.flags);
    for (const Encounter& encounter : encounters) {
      for (const Transition* one : encounter.transitions()) extend(all, one->flags);
    }
    for (const Recipe& recipe : recipes) extend(all, recipe.flags);
    return all;
  }
};

}  // namespace clew::halfstreet
