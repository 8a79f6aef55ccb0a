#pragma once

#include <any>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checker/report.hpp"
#include "engine/resources.hpp"
#include "support/budget.hpp"
#include "worlds/formats.hpp"
#include "worlds/source/source_file.hpp"
#include "worlds/world.hpp"

namespace clew {

enum class EngineChoice { automatic, explicit_only, symbolic_only, witness_only };

/// When to look for fixes, which takes a second check of the world.
enum class Fixes { never, if_small, always };

class Effort;
class StateSpace;

/// A world whose check has finished, while its states are still in memory.
struct Solved {
  const World& world;  ///< As it was searched, which may be a slice of the one that was written.
  const Report& report;
  StateSpace* solution;  ///< Null if the engine only found routes, and knows nothing of other states.
  Effort& effort;
  Diagnostics& diagnostics;  ///< What is added here goes into the report.
};

/// For a caller that wants more of the states than a report says, as maps do.
struct Observer {
  /// What it leaves in `result` becomes `Report::observation`. It may throw OutOfBudget, and may then be
  /// called once more with the same `result`.
  std::function<void(const Solved& solved, std::any& result)> look;
  std::vector<std::string> variables;  ///< The ids of those that no slice may leave out.
};

struct Request {
  std::string world;  ///< The path.
  Texts texts;
  std::string format;
  std::optional<Requirement> requirement;
  /// Goals in the world's own terms. See worlds/goals.hpp.
  std::vector<std::string> win;
  std::vector<std::string> lose;
  std::optional<std::uint32_t> bound;
  std::optional<std::string> player_input;
  std::vector<Setting> settings;
  /// Moves to play first. The state after them is then the start.
  std::optional<SourceFile> after;
  EngineChoice engine = EngineChoice::automatic;
  bool reduce = true;
  Fixes fixes = Fixes::if_small;
  /// One line of a world may be fatal for hundreds of reasons, and nobody reads past the first few.
  std::size_t most_causes_of_an_action = 3;
  /// Whether to find what fails no check, but an author should know: the moves that ruin a game which may be
  /// lost, and how each ending can be missed.
  bool thorough = false;
  bool needs = false;
  bool no_return = false;
  /// Whether to say what each move of a finding's trace does.
  bool narrate = false;
  Observer observer;
  bool audit_whole = false;
  Limits limits;
  /// Whether to gather the detail of the profile, which takes extra time.
  bool profile = false;
  Resources resources;

  /// Makes this one more check on behalf of `asked`: by the same engines, within the same limits, with no
  /// fixes.
  void search_as(const Request& asked) {
    engine = asked.engine;
    reduce = asked.reduce;
    fixes = Fixes::never;
    limits = asked.limits;
    resources = asked.resources;
    // A checkpoint holds the search of one world.
    resources.checkpoint = nullptr;
  }
  [[nodiscard]] ReadOptions read_options(Budget& budget) const {
    return {format, texts, win, lose, bound, player_input, false, &budget, settings};
  }
};

}  // namespace clew
