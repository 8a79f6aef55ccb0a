#pragma once

// What the parts of the loader share. After an error the scenario is only filled in far enough to find the
// next.

#include <optional>
#include <string_view>
#include <vector>

#include "worlds/formats/dungeon/read/fields.hpp"
#include "worlds/formats/dungeon/read/loader.hpp"
#include "worlds/formats/dungeon/size_limit.hpp"

namespace clew::dungeon {

/// How far from 0 a number on a tracker may be.
inline constexpr int kFarthestMark = 1'000'000;

struct Loading : Loaded {
  /// The numbers behind a tracker's marks.
  struct Scale {
    int minimum = 0;
    int step = 1;
  };
  struct Spawnable {
    int pressure = 0;
    bool is_roombound = false;
  };

  explicit Loading(Complaints& complaints) : form(complaints), size(&complaints) {}

  Form form;
  SizeLimit size;
  IdIndex tracker_ids{"tracker", "unknown-tracker"};
  IdIndex protocol_ids{"target protocol", "unknown-protocol"};
  IdIndex spawnable_ids{"Encounter card or token", "unknown-spawn"};
  std::vector<Scale> scales;  ///< For each tracker.
  std::vector<Spawnable> spawnables;
};

// The sections. Each may refer to those above it.
void load_trackers(Loading& loading, const Node* trackers);
void load_protocol(Loading& loading, const Node* protocol);
void load_cards(Loading& loading, const Node* cards, const Node* tokens);
void load_sites(Loading& loading, const Node* rooms, const Node* boss, const Node* mode);
void load_turns(Loading& loading, const Node* turns);

/// The tracker that `reference` names, unless that or its marks are at fault.
[[nodiscard]] std::optional<std::size_t> load_tracker_reference(Loading& loading, const Node* reference);
[[nodiscard]] std::optional<std::size_t> load_mark(Loading& loading, const Node* value, std::size_t tracker,
                                                   std::string_view code = "unknown-mark");
/// Rooms and trackers must not have what only a Magic card has.
void refuse_characteristics(Form& form, const Node* object, std::string_view noun);

[[nodiscard]] std::optional<Requisite> load_requisite(Loading& loading, const Node* condition);
[[nodiscard]] Requisites load_requisites(Loading& loading, const Node* conditions);
/// Makes `all` ask for `another` too.
void add_requisite(Requisites& all, const Requisite& another);
[[nodiscard]] std::vector<Effect> load_effects(Loading& loading, const Node* effects);
/// From an object with `text` and perhaps `effects`, or from plain prose.
[[nodiscard]] Passage load_passage(Loading& loading, const Node* passage);
[[nodiscard]] std::vector<Band> load_lair_roll(Loading& loading, const Node* roll);

}  // namespace clew::dungeon
