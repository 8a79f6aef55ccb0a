#pragma once

// apps/play plays a world: `Game` keeps one game, `Narrator` tells it, `Solver` says whether it can still be
// won, and the players, the score and the saves build on those. Nothing here knows a terminal.
//
// A game is a function of its beginning and its lines, so undo, saves and transcripts all
// work by playing the lines again.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "checker/request.hpp"
#include "reports/transcript.hpp"
#include "worlds/front_end.hpp"
#include "worlds/model/fingerprint.hpp"
#include "worlds/model/interpreter.hpp"
#include "worlds/moves_file.hpp"
#include "worlds/world.hpp"

namespace clew::play {

// Whose move it is, and the dice.
//
// The game moves for as long as the player has no move. Where both have one, a roll by their weights says who
// goes, and the player may also wait. So every route of the model can come up, and "can be won" is true of
// play if it is read as "with some rolls".

/// The choice that lets the game move.
inline constexpr std::string_view kWait = "(wait)";

/// The actions that can change a state. An ending has none.
struct Turn {
  std::vector<ActionId> players;
  std::vector<ActionId> games;
};

[[nodiscard]] Turn turn_at(const World& world, const State& state);

/// Whether no play ever takes `action`, though a check does.
[[nodiscard]] bool is_only_for_checks(const Action& action);

/// The label of `action`, as it is printed and typed.
[[nodiscard]] std::string label_of(const World& world, ActionId action);

/// What a player is offered: the moves that change something or only have something to tell, then kWait.
[[nodiscard]] std::vector<std::string> choices_at(const World& world, const State& state);

/// The luck of one game. It depends on the seed and the moves alone. A copy rolls the same.
class GameDice {
 public:
  GameDice(const World& world, std::uint64_t seed);

  /// The state after `action`, as it turns out. The steps that ran are appended to `ran`.
  [[nodiscard]] State after(ActionId action, const State& state, std::vector<const Step*>* ran = nullptr);

  /// Calls `take` for each move of the game's, until the player is to be asked. `take` brings `state` up to
  /// date, and returns whether to go on. If `is_awaited`, the first move is the game's for certain.
  void let_game_move(const State& state, bool is_awaited, const std::function<bool(ActionId)>& take);

 private:
  const World* world_;
  std::vector<std::uint64_t> counters_;
};

// A game in words.

/// Their names.
[[nodiscard]] std::vector<std::string> things_carried(const World& world, const State& state);

/// A state in lines of plain text, such as "Room: The Hall". It tells what the model knows, which may be more
/// than the prose has told.
[[nodiscard]] std::vector<std::string> state_lines(const World& world, const State& state);

/// Those lines, and then the choices, as one text for a bot.
[[nodiscard]] std::string state_and_choices(const World& world, const State& state);

struct Passage {
  enum class Kind {
    prose,  ///< The world's own.
    title,  ///< Of the world or an ending.
    room,   ///< Its name.
    state,  ///< A line of state_lines().
    aside,  ///< What lies here or has changed, in clew's words.
    event,  ///< The label of a move that the game has made.
  };

  Kind kind = Kind::prose;
  std::string text;
};

using Passages = std::vector<Passage>;

/// Tells a world that has no front end, and remembers what it has told.
class Narrator {
 public:
  explicit Narrator(const World& world);

  void open(Passages& told);
  /// The room as on a first visit, or the state if the world has no prose for it.
  void look(const State& state, Passages& told) const;
  void tell_move(const Action& action, const State& before, const State& after,
                 const std::vector<const Step*>& ran, Passages& told);

 private:
  void tell(ProseId id, Passages& told);
  void enter_room(const State& state, Passages& told);

  const World* world_;
  std::optional<VariableId> room_;
  bool has_things_;
  IdVector<ProseId, bool> is_told_;
};

// The game itself.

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

// Saved games. docs/reference/play.md gives the format.

/// The name of the world at `path`, without folders or extension.
[[nodiscard]] std::string stem_of(const std::string& path);

struct Restored {
  Game game;
  std::string notice;  ///< A sentence, if the world has changed since.
  bool is_whole = true;
};

/// Plays the save at `path` in `world`, which was read from `world_path`, for as long as its moves do what
/// they did. Throws OutputError if it is damaged, of another world or of a later version.
[[nodiscard]] Restored restore_game(const World& world, const std::string& world_path,
                                    const std::string& path);

/// Throws OutputError if `path` holds anything but a save that restores whole.
void require_replaceable(const World& world, const std::string& world_path, const std::string& path);

/// Throws OutputError, also as require_replaceable() does.
void save_game(const Game& game, const std::string& world_path, const std::string& path);

/// Whether `path` is a file that seems to be a save, sound or not.
[[nodiscard]] bool seems_a_save(const std::string& path);

}  // namespace clew::play
