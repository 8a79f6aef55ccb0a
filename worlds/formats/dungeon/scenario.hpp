#pragma once

// What the abstraction needs of a Living Dungeon scenario that has passed validation. Every reference is a
// position in a list. docs/formats/dungeon.md gives the JSON behind each part.

#include <fmt/format.h>

#include "worlds/model/task.hpp"
#include "worlds/source/diagnostic_log.hpp"
#include "worlds/source/source_file.hpp"

namespace clew::dungeon {

inline constexpr int kChapters = 4;
inline constexpr int kDieFaces = 20;

struct Named {
  std::string id;
  std::string name;
  Span source;
};

struct Tracker : Named {
  /// What a push past either end does.
  enum class AtLimit { stall, stop, wrap };

  /// Its marks, in order: `minimum`, `minimum + step` and so on, or the `values` of a positional one.
  std::vector<std::string> marks;
  bool is_positional = false;
  std::size_t initial = 0;
  AtLimit at_limit = AtLimit::stall;
  Span lowest_source;
  Span highest_source;
  // The numbers behind the marks.
  int minimum = 0;
  int step = 1;
};

/// Holds while the tracker is on one of `marks`, which are sorted and may be none.
struct Requisite {
  std::size_t tracker = 0;
  std::vector<std::uint32_t> marks;
  Span source;
};

/// Holds if all of them do. It has no two about one tracker.
using Requisites = std::vector<Requisite>;

struct Effect {
  enum class Kind {
    party_damage,
    party_heal,
    dungeon_damage,
    dungeon_heal,
    removal,       ///< Takes `amount` of pressure off the battlefield.
    spawn,         ///< Adds `amount` of it: that of one spawned object, times their count.
    move_tracker,  ///< By `amount` marks, which may be negative.
    set_tracker,   ///< To the mark `amount`.
  };

  Kind kind = Kind::party_damage;
  int amount = 0;
  std::size_t tracker = 0;
  bool is_roombound = false;  ///< Of a spawn.
  Requisites only_if;
  Span source;
};

/// Rules text, and what the abstraction makes of it.
struct Passage {
  std::string text;
  std::vector<Effect> effects;
  Span source;
};

struct Band : Passage {
  int lowest = 1;
  int highest = 1;
};

/// A Room or a boss phase.
struct Site : Named {
  int ceiling = 0;
  int floor = 0;
  int chapter = 1;   ///< The last one that is open here. It never falls from one site to the next.
  int pressure = 0;  ///< Its own share of each attack.
  std::string flavor;
  Passage setup;
  std::vector<Band> lair_roll;  ///< In rising order. A boss phase may have none.
  Passage completion;
  Requisites gate;
};

struct Card : Named {
  int quantity = 1;
  int chapter = 1;
  int mana_value = 0;
  bool second_turn_only = false;
  Requisites needs;
  /// A Monster's pressure is its first effect, as a spawn.
  Passage rules;
};

struct TurnStep : Named {
  enum class Kind { party_turn, focus_roll, lair_roll, reveal, cast, attack, effects };

  Kind kind = Kind::effects;
  int dungeon_turn = 0;  ///< Which one of the round it belongs to, from 1; or 0.
  Requisites only_if;
  Passage rules;  ///< Of the kind `effects`.
};

/// One thing that the Party's turn may come to.
struct PartyPlay : Named {
  std::uint32_t weight = 1;
  Requisites needs;
  Passage rules;
};

struct TrackerLimit {
  Requisite lost_when;
  std::string text;
};

struct Scenario {
  enum class WhenEmpty { nothing, recycle, party_loses, party_wins };
  enum class CastOrder { highest_mana_value, lowest_mana_value, random };

  std::string id;
  std::string title;
  std::string intro;

  int party_life = 0;
  Span life_source;
  std::optional<int> round_limit;
  Span round_limit_source;
  std::vector<TrackerLimit> tracker_limits;

  WhenEmpty when_empty = WhenEmpty::nothing;
  Span library_source;
  int reserve_capacity = 1;
  int starting_cards = 0;  ///< No more than the capacity.
  CastOrder cast_order = CastOrder::highest_mana_value;
  bool may_starve = false;
  Span reserve_source;

  /// One round, with its Dungeon turns and counts written out and its notes left out. So ids may repeat.
  std::vector<TurnStep> round;
  /// Each sets the Focus tracker, if there is one.
  std::vector<Band> focus_roll;
  std::vector<Site> sites;  ///< The Rooms in order, then the boss phases.
  std::vector<Card> cards;
  std::vector<Tracker> trackers;
  std::vector<PartyPlay> party_plays;
  int pressure_cap = 0;
};

/// About what a test, a step or an effect takes in memory, and the same on every machine.
inline constexpr std::size_t kBytesOfAPart = 64;

/// A small file can stand for a huge model: a condition lists its tracker's marks, a removal has a step for
/// each pressure, and each of them is written out again for every step of the round.
class SizeLimit {
 public:
  explicit SizeLimit(DiagnosticLog& log) : log_(log) {}

  /// Counts `bytes` for what is written at `at`. Throws DiagnosticLog::GaveUp if that makes too many, and
  /// OutOfBudget if the run must stop.
  void add(std::size_t bytes, Span at) {
    if ((bytes_ += bytes) > kMostMebibytes << 20) {
      log_.give_up(
          at, "too-large",
          fmt::format("written out for each step of the round, the rules pass {} MiB here", kMostMebibytes),
          "use fewer effects or steps, or trackers with fewer marks");
    }
    log_.heed_limits(bytes);
  }
  /// A model is copied and indexed in steps that cannot stop half way. Throws OutOfBudget unless the memory
  /// for that is there.
  void require_room_to_work() const { log_.heed_limits(kTimesNeededToWork * bytes_); }

 private:
  static constexpr std::size_t kMostMebibytes = 64;
  static constexpr std::size_t kTimesNeededToWork = 10;

  DiagnosticLog& log_;
  std::size_t bytes_ = 0;
};

}  // namespace clew::dungeon
