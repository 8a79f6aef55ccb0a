#pragma once

// For a format whose players type free text: its parser, and its replies. The rules stay in the model, and a
// session runs them on the interpreter. Each action's label is a line that a session understands.

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worlds/datum.hpp"
#include "worlds/world.hpp"

namespace clew {

/// One game at the keyboard. It remembers what the model leaves out, such as which noun "it" is.
class Session {
 public:
  struct Reply {
    std::vector<std::string> said;
    /// The line was not understood. That is ordinary play, but may be a slip in a file of moves.
    bool is_puzzled = false;
    /// The line answered a question, and so belongs to the move that drew it, or to the opening.
    bool is_answer = false;
  };

  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session() = default;

  /// Called before opening() with every line to come, if they are known. It may settle what the first means.
  virtual void foresee(const std::vector<std::string>& /*lines*/) {}
  [[nodiscard]] virtual std::vector<std::string> opening() = 0;
  virtual Reply enter(std::string_view line) = 0;
  /// Whether a line of nothing but spaces is a move just now. An empty one never is.
  [[nodiscard]] virtual bool heeds_spaces() const { return false; }
  [[nodiscard]] virtual const State& state() const = 0;
  /// The state in the format's own terms.
  [[nodiscard]] virtual Datum snapshot() const = 0;
  [[nodiscard]] virtual std::optional<int> score() const { return std::nullopt; }
  /// The ids of what is carried, if the format counts more than the model's things.
  [[nodiscard]] virtual std::optional<std::vector<std::string>> carried() const { return std::nullopt; }
  /// Sentences on where this game has left what the model covers, so that its state may not be the real one.
  [[nodiscard]] virtual std::vector<std::string> doubts() const { return {}; }
};

class FrontEnd {
 public:
  FrontEnd() = default;
  FrontEnd(const FrontEnd&) = delete;
  FrontEnd& operator=(const FrontEnd&) = delete;
  virtual ~FrontEnd() = default;

  /// A new game. `world` is the one that has this front end, and must outlive the session.
  [[nodiscard]] virtual std::unique_ptr<Session> begin(const World& world) const = 0;
};

}  // namespace clew
