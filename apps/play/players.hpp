#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "apps/play/game.hpp"
#include "apps/play/solver.hpp"
#include "worlds/model/world.hpp"

namespace clew::play {

// A game, held against the proof.

/// Where the win went out of reach.
struct Doom {
  std::size_t move = 0;  ///< It is proved that no win is left after this many of the game's moves().
  bool is_exact = true;  ///< A win is known from just before. If not, an earlier move may be to blame.
};

/// Nothing, unless it is proved that `game` can no longer be won. It looks no further back than move `first`.
[[nodiscard]] std::optional<Doom> find_doom(const Game& game, Solver& solver, std::size_t first = 0);

/// A sentence, with moves counted from `first`.
[[nodiscard]] std::string doom_text(const Game& game, Doom doom, std::size_t first = 0);

/// Why a player stopped before the game did.
struct Halt {
  enum class Kind { left, resigned, no_route, move_limit, interrupted, fault };

  Kind kind = Kind::left;
  std::string reason;
};

struct Score {
  std::string player;
  std::size_t first = 0;  ///< Moves that were made before the player took over. They are not counted.
  std::optional<Halt> halt;
  std::size_t illegal_replies = 0;
  /// The rest is filled in by judge().
  std::optional<Outlook> at_first;
  std::optional<Outlook> at_last;
  std::optional<Doom> doom;
};

void judge(const Game& game, Solver& solver, Score& score);

/// "won", "lost", "stuck", or the kind of halt.
[[nodiscard]] std::string outcome_of(const Game& game, const Score& score);
[[nodiscard]] std::vector<std::string> score_sentences(const Game& game, const Score& score);
[[nodiscard]] std::string score_json(const std::string& world, const Game& game, const Score& score);

/// One of choices_at(), or why there is none.
using Decision = std::variant<std::string, Halt>;

/// Is asked only while some move changes something. `told` is what the game has told since it was last asked.
using Player = std::function<Decision(const Game& game, const Passages& told)>;

/// The choice that begins a route, which must not be empty.
[[nodiscard]] std::string first_choice_of(const World& world, std::span<const Choice> route);

/// Follows the best win that is known, and looks for another whenever the dice lead off it. It hopes for the
/// best rolls, and does not weigh the odds. `solver` must outlive it.
[[nodiscard]] Player solver_player(Solver& solver);

/// Picks evenly among the choices that change something.
[[nodiscard]] Player random_player(std::uint64_t seed);

}  // namespace clew::play
