#pragma once

// What a vault's files say, checked and typed. docs/halfstreet.md gives the format.

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "worlds/model/datum.hpp"
#include "worlds/model/world.hpp"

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

/// Things in the order of their files, which can be found by id. An id must not change once it is added.
template <class Thing>
class Things {
 public:
  void push_back(Thing thing) {
    positions_.try_emplace(thing.name.id, list_.size());
    list_.push_back(std::move(thing));
  }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view id) const {
    const auto found = positions_.find(id);
    return found != positions_.end() ? std::optional(found->second) : std::nullopt;
  }
  [[nodiscard]] const Thing& operator[](std::size_t position) const { return list_[position]; }
  [[nodiscard]] std::size_t size() const { return list_.size(); }
  [[nodiscard]] auto begin() const { return list_.begin(); }
  [[nodiscard]] auto end() const { return list_.end(); }

 private:
  std::vector<Thing> list_;
  std::map<std::string, std::size_t, std::less<>> positions_;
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

struct Item {
  Name name;
  std::string brief;
  std::vector<std::string> phrases;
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

struct Encounter {
  Name name;
  std::vector<std::string> phrases;
  Name initial;
  Things<Phase> phases;
  Settings flags;  ///< Set when it resolves.
  std::optional<Name> retreat;
  std::optional<ProseId> retreat_text;
  std::optional<ProseId> wrong_verb_text;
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
  std::vector<std::string> verbs;
  std::vector<Name> held;
  std::vector<Name> visible;
  std::optional<std::vector<Name>> consumes;
  std::optional<Name> counted_item;
  std::string counted_key;
  Settings flags;
  std::optional<Maze> maze;
  std::map<std::string, ProseId, std::less<>> texts;

  [[nodiscard]] std::vector<Name> required() const {
    std::vector<Name> items = held;
    items.insert(items.end(), visible.begin(), visible.end());
    return items;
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
  Things<Room> rooms;
  Things<Item> items;
  Things<Encounter> encounters;
  Things<Finale> finales;
  std::vector<Recipe> recipes;
  /// The stock replies, by their names in messages.md.
  std::map<std::string, ProseId, std::less<>> replies;
  IdVector<ProseId, Prose> prose;
};

template <class Visit>
void for_each_transition(const Vault& vault, const Visit& visit) {
  for (const Encounter& encounter : vault.encounters) {
    for (const Phase& phase : encounter.phases) std::ranges::for_each(phase.transitions, visit);
  }
}

/// Calls `visit` for each value that some rule gives a flag by name.
template <class Visit>
void for_each_assignment(const Vault& vault, const Visit& visit) {
  for (const Encounter& encounter : vault.encounters) std::ranges::for_each(encounter.flags, visit);
  for_each_transition(vault, [&](const Transition& one) { std::ranges::for_each(one.flags, visit); });
  for (const Recipe& recipe : vault.recipes) std::ranges::for_each(recipe.flags, visit);
}

[[nodiscard]] inline bool has_id(const std::vector<Name>& names, std::string_view id) {
  return std::ranges::find(names, id, &Name::id) != names.end();
}

template <class Range>
[[nodiscard]] bool has_word(const Range& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace clew::halfstreet
