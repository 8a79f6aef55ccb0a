#pragma once

// What the checker found, as plain data. docs/reference/json.md explains each field.

#include <optional>
#include <string>
#include <vector>

#include "checker/verdict/claims.hpp"
#include "clew/verdict.hpp"
#include "worlds/datum.hpp"
#include "worlds/reading.hpp"

namespace clew {

struct Check {
  std::string name;
  std::optional<bool> passed;  ///< Missing if it could not be decided.
  std::string detail;
};

/// The claims that stood up, what they are about, and what follows from them. Only decide() makes one.
struct Report : Claims {
  std::string world;
  std::string title;
  std::string requirement = "win";
  std::vector<std::string> win;
  std::vector<std::string> lose;
  bool has_new_goals = false;  ///< Some goal is not one of the world's own endings.
  std::optional<std::vector<std::string>> after;
  std::vector<std::string> assumptions;
  bool has_neutral_endings = false;  ///< The format does not say which are wins.
  bool has_rooms = true;             ///< If not, it has only facts.
  std::string word_for_rest;         ///< Of a state in which no action applies.
  std::string word_for_achieved;     ///< Of a subgoal.
  /// Why there is no finite task.
  std::optional<Growth> growth;
  /// Of a query that has a solution.
  std::optional<Datum::Object> bindings;
  Verdict verdict = Verdict::invalid;
  std::vector<Check> checks;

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
