#pragma once

// Holds a document to the rules in docs/formats/dungeon.md, with a file for each larger section. After an
// error the scenario is only filled in far enough to find the next.

#include <string>
#include <vector>

#include "worlds/formats/dungeon/read/fields.hpp"
#include "worlds/formats/dungeon/scenario.hpp"
#include "worlds/invariant.hpp"
#include "worlds/source/words.hpp"

namespace clew::dungeon {

/// How far from 0 a number on a tracker may be.
inline constexpr int kFarthestMark = 1'000'000;

struct Loader {
  explicit Loader(DiagnosticLog& log) : fields(log), size(log) {}

  /// Fills in `scenario` and `invariants`.
  void load(const Node& root);

  // The sections. Each may refer to those above it.
  void load_trackers(Field trackers);
  void load_protocol(Field protocol);
  void load_cards(Field cards, Field tokens);
  void load_sites(Field rooms, Field boss, Field mode);
  void load_turns(Field turns);

  /// The tracker that `reference` names, unless that or its marks are at fault.
  [[nodiscard]] std::optional<std::size_t> tracker_at(Field reference) const;
  [[nodiscard]] std::optional<Requisite> requisite(Field condition);
  [[nodiscard]] Requisites requisites(Field conditions);
  [[nodiscard]] std::vector<Effect> effects(Field list);
  /// From an object with `text` and perhaps `effects`, or from plain prose.
  [[nodiscard]] Passage passage(Field written);
  [[nodiscard]] std::vector<Band> lair_roll(Field roll);

  Scenario scenario;
  std::vector<Invariant> invariants;
  Fields fields;
  SizeLimit size;
  IdIndex tracker_ids{{}, "tracker", "unknown-tracker"};
  IdIndex protocol_ids{{}, "target protocol", "unknown-protocol"};
  IdIndex spawnable_ids{{}, "Encounter card or token", "unknown-spawn"};
  std::vector<Effect> spawns;  ///< What one of each of those adds to the battlefield.
};

[[nodiscard]] std::optional<std::size_t> mark_of(const Tracker& tracker, Field value,
                                                 std::string_view code = "unknown-mark");
/// Rooms and trackers must not have what only a Magic card has.
void refuse_characteristics(Field object, std::string_view noun);
/// Makes `all` ask for `another` too.
void add_requisite(Requisites& all, const Requisite& another);

// wording.cpp: the little that clew reads of prose, and of Magic's own notation and wording.

/// The words of prose, or of a name in snake, kebab or camel case, in lower case. Digits make a word of their
/// own.
[[nodiscard]] std::vector<std::string> lower_words(std::string_view text);

struct ManaCost {
  int value = 0;
  bool has_x = false;
};

/// Of symbols such as {3}, {G}, {W/U}, {2/B}, {R/P} and {X}, or of none at all.
[[nodiscard]] std::optional<ManaCost> parse_mana_cost(std::string_view cost);

enum class Harm { none, life_loss, damage };

/// What `text` plainly does to the Party at once. A sentence with a trigger, a condition or a denial does
/// nothing.
[[nodiscard]] Harm immediate_harm(std::string_view text);

}  // namespace clew::dungeon
