#pragma once

// The solver, the score that it gives a game, and the players that need no person.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "apps/play/game.hpp"
#include "checker/request.hpp"
#include "support/workers.hpp"
#include "worlds/model/trace.hpp"
#include "worlds/world.hpp"

namespace clew::play {

// Answers "can it still be won from here, and how?" many times over one world. Chance counts as choice.

struct Outlook {
  enum class Kind {
    winnable,    ///< `route` has been replayed to a win.
    unwinnable,  ///< Proved.
    unknown,     ///< A limit came first.
  };

  Kind kind = Kind::unknown;
  std::span<const Choice> route;  ///< Valid for as long as the solver is.
  bool is_shortest = false;       ///< Proved.
  bool is_patched = false;        ///< It was pieced together from other routes, with no search.
  std::string stopped_by;
};

class Solver {
 public:
  /// The limits of `request` are for each search.
  Solver(World world, Request request, Workers& workers);

  /// A shortest win, if the engines prove such things of this world; else any.
  [[nodiscard]] Outlook best_from(const State& state) { return ask(state, proves_shortest_); }
  /// The same, but it makes sure that a search has tried for a shortest from this very state.
  [[nodiscard]] Outlook benchmark_from(const State& state) { return ask(state, !searched_.contains(state)); }
  /// Any win. That seldom takes a search, if one is known from a state nearby.
  [[nodiscard]] Outlook any_from(const State& state) { return ask(state, false); }
  [[nodiscard]] bool knows_a_win_from(const State& state) const;
  [[nodiscard]] bool has_a_win_to_look_for() const {
    return std::ranges::any_of(world_.endings, &Ending::won);
  }

 private:
  [[nodiscard]] Outlook ask(const State& state, bool wants_shortest);
  void search(const State& state);
  [[nodiscard]] std::optional<Trace> adapt_last_route(const State& state) const;
  [[nodiscard]] std::optional<Trace> rejoin_a_route(const State& state) const;
  void learn(State state, Trace route, Outlook outlook);

  World world_;
  Request request_;
  Workers& workers_;
  std::vector<Trace> routes_;
  std::map<State, Outlook> known_;
  std::set<State> searched_;
  std::span<const Choice> last_route_;
  bool proves_shortest_ = true;  ///< Until a search has failed to.
};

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
