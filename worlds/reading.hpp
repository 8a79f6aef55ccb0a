#pragma once

// What a reader may be asked, and may say, besides the model.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/budget.hpp"
#include "worlds/datum.hpp"
#include "worlds/source/source_file.hpp"

namespace clew {

/// The bytes of files, by path, that are not to be read from disk. They must be all of a world's.
using Texts = std::map<std::string, std::string>;

/// A value to read in place of one that a file gives.
struct Setting {
  std::string name;
  std::string value;
};

struct ReadOptions {
  std::string format;  ///< If empty, it is told from the path and the content.
  Texts texts;
  /// For a reader whose model depends on where the game ends.
  std::vector<std::string> win;
  std::vector<std::string> lose;
  std::optional<std::uint32_t> bound;
  std::optional<std::string> player_input;
  /// Only the diagnostics are wanted, so a reader that must search for its model gives an empty one.
  bool only_validates = false;
  Budget* budget = nullptr;
  std::vector<Setting> settings;
};

/// Thrown for a world that has no finite model.
struct Growth {
  std::string fact;
  std::string how;  ///< "grows without end"
  /// Moves from the start, and then those that can be made again and again.
  std::vector<std::string> approach;
  std::vector<std::string> loop;
  Span source;
  Location location;
};

struct QueryAnswer {
  std::optional<std::vector<std::string>> moves;  ///< Missing if the query has no solution.
  Datum::Object bindings;
};

}  // namespace clew
