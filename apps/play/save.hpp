#pragma once

// Saved games. docs/play.md gives the format.

#include <string>

#include "apps/play/game.hpp"
#include "worlds/model/fingerprint.hpp"
#include "worlds/model/world.hpp"

namespace clew::play {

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
