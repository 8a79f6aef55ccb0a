#pragma once

// What the checker found, as plain data. docs/json.md explains each field.

#include <any>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "checker/finding.hpp"
#include "checker/profile.hpp"
#include "clew/verdict.hpp"
#include "engine/statistics.hpp"
#include "support/diagnostic.hpp"
#include "worlds/model/datum.hpp"
#include "worlds/reading.hpp"

namespace clew {

struct Check {
  std::string name;
  std::optional<bool> passed;  ///< Missing if it could not be decided.
  std::string detail;
};

struct EndingRoute {
  std::string id;
  bool won = false;
  Location location;
  std::optional<std::vector<std::string>> path;  ///< Missing if it can never fire.
  bool is_shortest = true;
  Trace choices;
  /// If it can never fire: the endings that fire in its place.
  std::vector<std::string> shadowed_by;

  /// Moves after which the game goes on, and this ending is out of reach.
  struct Miss {
    std::vector<std::string> trace;
    bool is_shortest = true;
    Location location;  ///< Of the last move.
  };
  /// Missing unless it was judged by itself. One that can never fire is missed with no move.
  std::optional<bool> can_be_missed;
  Miss miss;
};

struct WinNeeds {
  std::vector<std::string> things;
  std::vector<std::string> rooms;
};

struct NoReturn {
  std::string action;
  std::vector<std::string> from;
  Location location;
  std::vector<std::string> rooms_lost;  ///< Each by some use of the action.
};

/// How far the list of findings is known to be whole, where the states were not all seen.
struct Scope {
  struct Move {
    std::string action;
    std::string from;  ///< The room, if it is tied to one.
    Location location;
    bool only_by_bad_luck = false;  ///< It is proved harmless where chance takes the first outcome.
  };

  std::size_t harmless = 0;  ///< Actions that are proved never to be fatal.
  std::size_t fatal = 0;     ///< Actions in the findings.
  std::vector<Move> open;    ///< The rest.
};

/// What `Request::observer` made of the states.
struct Observation {
  std::any result;
  /// The states were those of a stand-in, so that the verdict and the counts that it saw may not be the
  /// world's.
  bool is_of_a_stand_in = false;
  std::string caveat;  ///< A sentence on how the stand-in differs, if a reader must know.
};

struct Report {
  std::string world;
  std::string title;
  Verdict verdict = Verdict::invalid;
  std::optional<std::string> engine;
  std::vector<std::string> reductions;  ///< The passes that the answer rests on.
  std::string requirement = "win";
  std::vector<std::string> win;
  std::vector<std::string> lose;
  bool has_new_goals = false;  ///< Some goal is not one of the world's own endings.
  std::optional<std::vector<std::string>> after;
  /// "time", "memory", "disk", "interrupt" or "capacity", if that left something undone.
  std::optional<std::string> stopped_by;
  /// Why there is no finite model.
  std::optional<Growth> growth;
  bool has_rooms = true;  ///< If not, it has only facts.
  std::vector<std::string> waived_checks;
  std::string word_for_rest;  ///< Of a state in which no action applies.
  std::optional<Count> quiescent_states;
  /// Of a query that has a solution.
  std::optional<Datum::Object> bindings;
  Trace win_choices;
  Counts counts;
  std::optional<std::vector<std::string>> win_path;
  bool win_is_shortest = true;
  std::string win_ending;  ///< The id of the ending that `win_path` leads to, if that is known.
  std::optional<std::size_t> shortest_softlock;
  std::optional<std::vector<std::string>> unreachable_rooms;
  std::optional<std::vector<bool>> features_met;  ///< In the model's order.
  bool has_neutral_endings = false;               ///< The format does not say which are wins.
  std::optional<std::vector<EndingRoute>> endings;
  std::vector<Check> checks;
  std::vector<Finding> findings;
  /// Some state can only lose, and the requirement allows that.
  bool can_be_ruined = false;
  /// The mistakes that lead to such states, if any ending will do and they were looked for.
  std::optional<std::vector<Finding>> ruins;
  std::optional<Scope> scope;
  /// Of the prizes that the win asks for: those proved out of reach, each taken alone, and those for which
  /// there is neither a proof nor a route.
  std::optional<std::vector<Loss>> lost;
  std::vector<Loss> perhaps_lost;
  Diagnostics diagnostics;
  std::vector<std::string> assumptions;
  std::optional<std::string> patch;  ///< The fixes, as a unified diff.
  Observation observation;
  std::optional<WinNeeds> needs;
  std::optional<std::vector<NoReturn>> no_return;
  Profile profile;

  /// The findings that have a trace, which people count from 1. A root cause comes before them.
  [[nodiscard]] std::span<const Finding> traps() const { return std::span(findings).subspan(root_causes()); }
  [[nodiscard]] std::size_t root_causes() const {
    return !findings.empty() && findings[0].fatal.empty() ? 1 : 0;
  }
  /// Whether nobody has said which endings are wins, so that each stands by itself.
  [[nodiscard]] bool judges_each_ending() const { return has_neutral_endings && win.empty(); }
  /// Whether only part of the game was asked about, so that much is rightly out of reach.
  [[nodiscard]] bool is_of_a_part() const { return after || has_new_goals; }
};

/// 0: all is well. 1: the world has a fault. 2: the input was refused. 3: no answer.
[[nodiscard]] int exit_code(const Report& report);

/// What `proved` says of a world under its requirement.
[[nodiscard]] std::string what_every_state_can_do(const Report& report);

/// The word for a headline, an index or a badge. It is the verdict's name, but a `proved` or `explored` world
/// that fails a check is "failed", and one with a check that is not decided is "undecided".
[[nodiscard]] std::string_view label_of(const Report& report);

}  // namespace clew
