#pragma once

// All that an engine or an abstraction hands back. One that sees less makes fewer claims; none gives a
// verdict. What is claimed to happen comes with a trace, and what is claimed never to happen with a Proof.

#include <any>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checker/finding.hpp"
#include "checker/profile.hpp"

namespace clew {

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
    Trace choices;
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

using FeaturesMet = IdVector<FeatureId, bool>;

/// What bears on a format's own checks. A *lock* is a move after which even a player who never met a limit
/// could not win.
struct OwnClaims {
  FeaturesMet surely_met;
  std::optional<bool> has_lock;
  bool is_locked_from_the_start = false;
  /// The limit that ended a search for what is still open, if one did. It may be kStoppedByWork.
  std::optional<std::string> stopped_by;
};

inline constexpr const char* kStoppedByWork = "work";

/// How the interpreter's moves compared with the engine's.
struct AuditResult {
  std::uint64_t states = 0;
  bool agreed = true;
  bool is_whole = false;  ///< If not, the states were a sample.
};

enum class Proof {
  search,        ///< The states were searched, one by one or as sets.
  relaxation,    ///< It holds even if whatever was once so stays so.
  wearing_down,  ///< portfolio/limits/refinement.hpp has the argument.
};

struct Claims {
  std::optional<std::string> engine;
  std::vector<std::string> reductions;  ///< The passes that the claims rest on.
  /// "time", "memory", "disk", "interrupt" or "capacity", if that left something undone.
  std::optional<std::string> stopped_by;

  // The verdict follows from these.
  std::optional<std::vector<std::string>> win_path;
  Trace win_choices;
  bool win_is_shortest = true;
  std::string win_ending;  ///< The id of the ending that `win_path` leads to, if that is known.
  bool some_win = false;   ///< A won state was seen, though a limit may have come before its trace.
  std::optional<Proof> no_win;
  std::optional<Proof> some_stuck;  ///< The traces to such states are in `findings`, as far as time allowed.
  std::optional<Proof> none_stuck;
  bool is_explored = false;  ///< The world names no win, and all its states were seen.
  Counts counts;
  /// A sign that clew itself has gone wrong. Nothing else is then believed.
  std::optional<std::string> flaw;

  // The checks also follow from these.
  std::optional<std::size_t> shortest_softlock;
  std::optional<std::vector<std::string>> unreachable_rooms;
  std::optional<FeaturesMet> perhaps_met;  ///< What this says is not met, never is.
  std::optional<std::vector<EndingRoute>> endings;
  std::optional<OwnClaims> own;
  AuditResult audit;

  // The rest explains.
  std::vector<Finding> findings;
  /// Some state can only lose, and the requirement allows that.
  bool can_be_ruined = false;
  /// The mistakes that lead to such states, if any ending will do and they were looked for.
  std::optional<std::vector<Finding>> ruins;
  std::optional<Count> quiescent_states;
  std::optional<Scope> scope;
  /// Of the subgoals that the win asks for: those proved out of reach, each taken alone, and those for which
  /// there is neither a proof nor a route.
  std::optional<std::vector<Loss>> lost;
  std::vector<Loss> perhaps_lost;
  std::optional<std::string> patch;  ///< The fixes, as a unified diff.
  std::optional<WinNeeds> needs;
  std::optional<std::vector<NoReturn>> no_return;
  Diagnostics diagnostics;
  Observation observation;
  Profile profile;

  /// The findings that have a trace, which people count from 1. A root cause comes before them.
  [[nodiscard]] std::span<const Finding> traps() const { return std::span(findings).subspan(root_causes()); }
  [[nodiscard]] std::size_t root_causes() const {
    return !findings.empty() && findings[0].fatal.empty() ? 1 : 0;
  }

  /// Claims a win by `trace`, or with nothing takes that claim back.
  void set_win(const Task& task, const std::optional<Trace>& trace, bool is_shortest);
  /// Takes back all that is claimed of stuck states, and the counts.
  void retract();
  /// Calls `visit(trace, to_an_ending)` for each. One that leads to no ending leaves the game going on.
  void for_each_trace(const std::function<void(Trace&, bool to_an_ending)>& visit);
};

}  // namespace clew
