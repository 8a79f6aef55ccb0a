#pragma once

// What the checker found, as plain data. docs/json.md explains each field.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "clew/verdict.hpp"
#include "engine/statistics.hpp"
#include "reports/maps/map.hpp"
#include "support/diagnostic.hpp"
#include "support/workers.hpp"
#include "worlds/model/datum.hpp"
#include "worlds/model/invariant.hpp"
#include "worlds/reading.hpp"

namespace clew {

struct Check {
  std::string name;
  std::optional<bool> passed;  ///< Missing if it could not be decided.
  std::string detail;
};

/// A sentence about a place in a file.
struct Remark {
  std::string text;
  Location location;
};

/// A trace by number: each action's in the model, and which of its results.
using Choices = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// A condition by number: each of these variables in the model has one of its values.
using Bounds = std::vector<std::pair<std::uint32_t, std::vector<std::uint32_t>>>;

/// A prize, by its id and in the author's words.
struct Loss {
  std::string id;
  std::string name;
};

struct Finding {
  struct Fatal {
    std::string action;
    std::vector<std::string> rooms;  ///< Where it can be fatal, the soonest first.
    Location location;
    std::vector<std::string> causes;
    bool has_more_causes = false;
    std::size_t action_index = 0;      ///< In the model.
    std::vector<Bounds> cause_bounds;  ///< One for each of `causes`.
    bool by_chance = false;  ///< The witness engine has shown only one of several outcomes to be fatal.
  };
  /// What a move of the trace does.
  struct Step {
    Location location;
    std::vector<std::string> changes;
    std::string room;  ///< Afterwards.
  };
  struct Fact {
    std::string variable;
    std::vector<std::string> values;
  };

  /// Of a finding that fails one of the format's own checks: what kind it is, and its words for that.
  std::optional<std::string> code;
  std::optional<std::string> headline;
  /// The first is the last move of `trace`. Both are empty for the root cause of an unwinnable world.
  std::vector<Fatal> fatal;
  std::vector<std::string> trace;
  bool trace_is_shortest = true;
  bool names_room = true;  ///< If not, an action's label says where it is taken.
  Choices choices;
  std::vector<Step> steps;  ///< Empty unless they are asked for.
  std::string cause;
  std::vector<Fact> facts;
  /// The prizes that can never come home after `trace`. Missing if the win asks for none.
  std::optional<std::vector<Loss>> lost;
  std::vector<Remark> why;
  std::vector<std::string> circle;
  std::optional<std::string> safe_move;
  /// Moves from just before the fatal one to an ending, starting with the safe move, and what ending.
  std::optional<std::size_t> safe_distance;
  bool safe_move_wins = false;
  /// A change that was checked, or why there is none.
  std::optional<std::string> fix;
  std::optional<std::string> no_fix;
  std::optional<std::string> advice;  ///< A change that was not checked.
};

struct EndingRoute {
  std::string id;
  bool won = false;
  Location location;
  std::optional<std::vector<std::string>> path;  ///< Missing if it can never fire.
  bool is_shortest = true;
  Choices choices;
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

struct Profile {
  struct Phase {
    std::string name;
    double began = 0;
    double seconds = 0;
    std::uint64_t peak_bytes = 0;  ///< Known only with the detail.
  };
  struct Turn {
    std::string engine;
    bool is_reduced = false;
    std::string outcome;  ///< "finished", "outpaced", or the limit that stopped it.
    Interval time;        ///< The first turn's holds those that came between its layers.
  };
  /// One pass, on top of those before it.
  struct Reduced {
    std::string pass;
    std::string effect;
    std::optional<Count> states;
  };
  struct Thread {
    double work_seconds = 0;
    std::vector<Interval> shared_work;  ///< Thread 0 also does whatever is not shared.
  };
  struct Action {
    std::string label;
    std::string from;  ///< The room, if it is tied to one.
    Location location;
    std::uint64_t edges = 0;
    std::uint64_t new_states = 0;
  };
  struct Variable {
    std::string id;
    Location location;
    std::size_t values = 0;
    double multiplier = 1;
    double share = 0;  ///< Of the logarithm of the number of states.
  };
  /// What is gathered only when a profile is asked for.
  struct Detail {
    /// Of the explicit search that most of this is about. If another engine answered, it was run for the
    /// purpose.
    Extent seen;
    bool is_of_a_trial = false;
    SearchCost search;
    std::vector<Reduced> reductions;
    std::vector<Thread> threads;
    std::vector<Action> actions;
    bool actions_are_sampled = false;
    std::vector<Variable> variables;
    std::vector<Remark> advice;
  };
  struct Scaling {
    unsigned threads = 0;
    double seconds = 0;
    std::uint64_t edges = 0;

    /// By rate, so that it means something for runs that a limit cut short.
    [[nodiscard]] double speed_up(const Scaling& base) const {
      return static_cast<double>(edges + 1) / seconds * base.seconds / static_cast<double>(base.edges + 1);
    }
  };

  std::vector<Phase> phases;
  std::vector<Turn> turns;
  std::optional<DiagramCost> diagrams;
  std::optional<ExternalCost> lean;
  double seconds = 0;
  unsigned threads = 0;
  std::uint64_t peak_bytes = 0;
  Extent seen;
  std::optional<Detail> detail;
  std::vector<Scaling> scaling;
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
  /// The format has rules where others have rooms, and a word for a state in which none is enabled.
  bool has_quiescence = false;
  std::optional<Count> quiescent_states;
  /// Of a query that has a solution.
  std::optional<Datum::Object> bindings;
  Choices win_choices;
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
  std::vector<Map> maps;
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

/// The word for a headline, an index or a badge. It is the verdict's name, but a `proved` or `explored` world
/// that fails a check is "failed", and one with a check that is not decided is "undecided".
[[nodiscard]] std::string_view label_of(const Report& report);

/// What `validate` found.
struct Validation {
  std::string world;
  Diagnostics diagnostics;
  std::vector<Invariant> invariants;
};

/// "valid", "invalid" or "inconclusive".
[[nodiscard]] std::string_view label_of(const Validation& validation);

/// For a command that searches nothing: 0, or 2 after an error, or 3 if that error is a limit.
[[nodiscard]] int exit_code(const Diagnostics& diagnostics);

/// The state after each move of a replay.
struct Transcript {
  struct Step {
    std::string action;
    bool changed = false;
    std::vector<std::string> said;
    std::vector<std::string> changes;
    std::optional<std::string> room;
    std::vector<std::string> inventory;
    std::vector<std::string> flags;
    std::vector<std::pair<std::string, std::string>> places;
    std::vector<std::string> used_up;
    std::vector<std::string> facts;  ///< Those that have a variable, once for each copy.
    std::optional<std::string> ending;
    /// The state in the terms of a format that has a front end.
    std::optional<Datum> snapshot;
    std::optional<int> score;
    std::vector<std::string> answers;  ///< Lines that answered the questions which this move drew.
  };

  std::string world;
  std::vector<std::string> opening;
  std::vector<Step> steps;
  Diagnostics diagnostics;
};

}  // namespace clew
