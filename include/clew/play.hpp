#pragma once

// Playing a world from a program. What is written against this keeps compiling and working in later releases.

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "clew/clew.hpp"

namespace clew {

/// Later releases may add fields at the end.
struct GameOptions {
  /// For the moves that the game makes. The same seed and actions give the same game.
  std::uint64_t seed = 1;
  /// Goals, as `--win` and `--lose` take them.
  std::vector<std::string> win = {};
  std::vector<std::string> lose = {};
  /// As `--bound` and `--player-input`, for Celf and Ceptre.
  std::optional<std::uint32_t> bound = std::nullopt;
  std::optional<std::string> player_input = std::nullopt;
};

/// A world could not be read. what() is the diagnostics, as `clew validate` prints them.
class WorldError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One moment of a game, with its world and its dice. It never changes, is cheap to copy, and is safe to use
/// from any thread.
class GameState {
 public:
  struct Data;
  /// These two are for clew's own use.
  explicit GameState(std::shared_ptr<const Data> data);
  [[nodiscard]] const Data& data() const;

  /// Whether the two are the same state of a world that was read once. The dice are not compared.
  [[nodiscard]] bool operator==(const GameState& other) const;

 private:
  std::shared_ptr<const Data> data_;
};

/// What solve() found. Later releases may add fields at the end.
struct WinSearch {
  /// Missing if a limit came first.
  std::optional<bool> winnable = std::nullopt;
  /// The player's actions in a win. Where the game moves too, they win if its rolls are the best.
  std::vector<std::string> actions = {};
  /// It is proved that no win takes fewer moves, the game's included.
  bool is_shortest = false;
};

/// The state in which the player is first asked. Throws WorldError.
[[nodiscard]] GameState start_file(const std::string& path, const GameOptions& options = {});
/// The same for a world in memory. `name` stands for its path.
[[nodiscard]] GameState start_text(std::string_view text, const std::string& name,
                                   const GameOptions& options = {});

/// What the player may do, in the world's order. There is nothing at an ending.
[[nodiscard]] std::vector<std::string> legal_actions(const GameState& state);
/// The state after `action`, and after the moves that the game then makes. Throws std::invalid_argument if it
/// is not one of legal_actions(). Call it as clew::apply, or a std::string argument will find std::apply.
[[nodiscard]] GameState apply(const GameState& state, std::string_view action);
[[nodiscard]] bool is_win(const GameState& state);
/// Whether the game has reached an ending, won or lost.
[[nodiscard]] bool is_over(const GameState& state);
/// Searches for a win from `state`.
[[nodiscard]] WinSearch solve(const GameState& state, const Options& options = {});
/// The state and the legal actions in plain text, for a language model. The wording may change.
[[nodiscard]] std::string describe_for_agent(const GameState& state);

}  // namespace clew
