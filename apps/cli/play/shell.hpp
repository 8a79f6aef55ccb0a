#pragma once

// Runs a game for whoever plays it: moves, clew's own commands, and the warnings.

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "apps/cli/play/screen.hpp"
#include "apps/play/game.hpp"
#include "apps/play/solver.hpp"

namespace clew::cli {

class PlayShell {
 public:
  /// Why a line was not obeyed.
  using Refusal = std::optional<std::string>;

  /// `world` is the path that the game's world was read from.
  PlayShell(std::string world, play::Game game, play::Solver& solver, PlayScreen& screen, bool warns);

  /// Shows the opening, or where a restored game stands.
  void open();
  /// A move, its number or a command. A comment does nothing.
  [[nodiscard]] Refusal obey(std::string_view line);
  [[nodiscard]] Refusal move(const std::string& line);
  /// With `--warn`, says what there is to say of the moves so far, unless that has been said.
  void warn();

  [[nodiscard]] bool is_comment(std::string_view line) const;
  [[nodiscard]] bool has_quit() const { return has_quit_; }
  [[nodiscard]] const play::Game& game() const { return game_; }
  /// What the game has told since the last call.
  [[nodiscard]] play::Passages take_news() { return std::exchange(news_, {}); }
  [[nodiscard]] std::vector<std::string> choices() const;
  [[nodiscard]] std::vector<std::string> completions() const;

 private:
  struct Command;
  [[nodiscard]] static const std::vector<Command>& commands();

  Refusal restart(const std::string& operand);
  Refusal save(const std::string& operand);
  Refusal restore(const std::string& operand);
  void undo();
  void hint();
  void look() { screen_.show(game_.look()); }
  void inventory();
  void state();
  void list_moves();
  void help();
  void quit() { has_quit_ = true; }

  Refusal choose(const std::string& digits);
  void relay(const play::Passages& told);
  void record_entries();
  [[nodiscard]] std::string save_path(const std::string& operand) const;

  std::string world_;
  play::Game game_;
  play::Solver& solver_;
  PlayScreen& screen_;
  bool warns_;
  play::Passages news_;
  std::string last_save_;
  std::optional<std::size_t> warned_at_;  ///< The move that was called fatal.
  bool has_said_it_cannot_tell_ = false;
  std::set<std::string> doubts_told_;
  bool has_quit_ = false;
};

}  // namespace clew::cli
