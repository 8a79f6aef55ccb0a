#pragma once

// apps/play plays a world: `Game` keeps one game, `Narrator` tells it, `Solver` says whether it can still be
// won, and the players, the score and the saves build on those. Nothing here knows a terminal.
//
// A game is a function of its beginning and its lines, so undo, saves and transcripts all
// work by playing the lines again.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "apps/play/narrator.hpp"
#include "apps/play/turns.hpp"
#include "checker/request.hpp"
#include "reports/transcript.hpp"
#include "worlds/front_end.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/model/moves_file.hpp"
#include "worlds/model/world.hpp"

namespace clew::play {

/// Before a label, it takes that action whoever's it is, and the game makes no move after it.
inline constexpr char kForce = '!';

struct Beginning {
  std::uint64_t seed = 1;
  /// The game makes no move before the first line.
  bool is_paused = false;
};

/// A line that was played.
struct Entry {
  std::string line;
  bool changed = false;
  bool is_understood = true;
};

/// A move, the player's or the game's.
struct Taken {
  std::string label;
  bool is_games = false;
  State after;
};

class Game {
 public:
  /// `world` must outlive it. `names` may be those of another game of it.
  Game(const World& world, Beginning beginning, std::shared_ptr<const ActionNames> names = nullptr);

  /// Plays a line: a label, kWait, or anything at all if the world has a front end. If the line is refused,
  /// nothing has changed, and the result says why.
  [[nodiscard]] std::optional<std::string> enter(const std::string& line);
  /// Takes back the last line that was understood, and the game's moves after it. Gives that line.
  std::optional<std::string> undo();

  /// What has been told since the last call.
  [[nodiscard]] Passages take_told() { return std::exchange(told_, {}); }
  /// Where the player is. It is no move.
  [[nodiscard]] Passages look() const;

  [[nodiscard]] const World& world() const { return *world_; }
  [[nodiscard]] bool is_a_label(std::string_view line) const { return !names_->all_named(line).empty(); }
  [[nodiscard]] Beginning beginning() const { return beginning_; }
  [[nodiscard]] const State& state() const { return state_; }
  /// The state after `moves` of moves().
  [[nodiscard]] const State& state_after(std::size_t moves) const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] const std::vector<Taken>& moves() const { return moves_; }
  [[nodiscard]] const Ending* ending() const { return ending_of(*world_, state_); }
  [[nodiscard]] bool is_won() const { return ending() != nullptr && ending()->won; }
  /// It has not ended, and yet no move changes anything.
  [[nodiscard]] bool is_at_a_standstill() const;
  /// See Session::doubts().
  [[nodiscard]] std::vector<std::string> doubts() const;

 private:
  [[nodiscard]] std::optional<std::string> obey(Entry& entry);
  [[nodiscard]] std::string why_not(const std::string& line) const;
  bool type(const std::string& line);
  bool take(ActionId id);
  void let_game_move(bool is_awaited);
  [[nodiscard]] Game replayed(std::size_t entries) const;

  const World* world_;
  Beginning beginning_;
  std::shared_ptr<const ActionNames> names_;
  GameDice dice_;
  Narrator narrator_;
  std::unique_ptr<Session> session_;
  State state_;
  std::vector<Entry> entries_;
  std::vector<Taken> moves_;
  Passages told_;
};

/// Plays a moves file through the interpreter, with the world's own prose. After a bad move, the steps
/// before it are still there.
[[nodiscard]] Transcript replay_world(const Request& request, const std::string& moves_path);

}  // namespace clew::play
