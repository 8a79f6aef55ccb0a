#pragma once

#include <optional>
#include <string>
#include <vector>

#include "worlds/model/trace.hpp"
#include "worlds/remark.hpp"

namespace clew {

/// A subgoal, by its id and in the author's words.
struct Loss {
  std::string id;
  std::string name;
};

/// One mistake in a world: all the fatal moves that share a cause, or else why it cannot be won.
struct Finding {
  struct Fatal {
    std::string action;
    std::vector<std::string> rooms;  ///< Where it can be fatal, the soonest first.
    Location location;
    std::vector<std::string> causes;
    bool has_more_causes = false;
    ActionId action_id{};
    std::vector<Condition> conditions;  ///< One for each of `causes`.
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
  Trace choices;
  std::vector<Step> steps;  ///< Empty unless they are asked for.
  std::string cause;
  Condition condition;      ///< The cause. No test of it is negated, or has a `same_as`.
  std::vector<Fact> facts;  ///< The same by ids.
  /// The subgoals that can never be achieved after `trace`. Missing if the win asks for none.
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

  /// Of all its fatal moves.
  [[nodiscard]] std::vector<Condition> conditions() const {
    std::vector<Condition> all;
    for (const Fatal& move : fatal) all.insert(all.end(), move.conditions.begin(), move.conditions.end());
    return all;
  }
};

/// A page shows no more, so the moves of later ones are seldom narrated.
inline constexpr std::size_t kFindingsOnAPage = 50;

}  // namespace clew
