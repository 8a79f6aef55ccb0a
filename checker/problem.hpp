#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/request.hpp"
#include "engine/explicit/explicit_search.hpp"
#include "worlds/moves_file.hpp"

namespace clew {

/// What reading gave, beside the world itself.
struct Opening {
  Diagnostics diagnostics;
  bool is_refused = false;
  std::optional<Growth> growth;
  /// Those of `Request::after`, and the state where they began.
  std::optional<std::vector<Precedent>> moves;
  State start_of_game;
  bool has_new_goals = false;

  /// As Report::is_of_a_part().
  [[nodiscard]] bool is_of_a_part() const { return moves || has_new_goals; }
};

inline const Opening kPlainOpening;

/// What is to be found out, about what. All that it refers to must outlive the search.
struct Problem {
  const World& world;
  const Request& request;
  Workers& workers;
  Until until = Until::exhausted;
  const Opening& opening = kPlainOpening;
  bool is_backward = false;  ///< The symbolic engine searches backward, inside an invariant.
  /// If `world` is a slice: what it is a slice of, and the passes that made it.
  const World* unsliced = nullptr;
  std::vector<std::string> passes = {};

  [[nodiscard]] Requirement requirement() const { return request.requirement.value_or(world.requirement); }
  [[nodiscard]] const World& whole_world() const { return unsliced != nullptr ? *unsliced : world; }
  [[nodiscard]] bool has_moves() const { return request.after && opening.moves; }
  /// The like of this, about a variant of the world.
  [[nodiscard]] Problem about(const World& variant, const Request& asked) const {
    return {variant, asked, workers, until, opening, is_backward};
  }
};

[[nodiscard]] inline bool names_a_win(const Task& task) {
  return std::ranges::any_of(task.endings, &Ending::won);
}

}  // namespace clew
