#pragma once

// The player `exec:COMMAND`. docs/play.md gives the protocol.

#include <cstddef>
#include <string>

#include "apps/cli/play/process.hpp"
#include "apps/play/players.hpp"

namespace clew::cli {

class Bot {
 public:
  Bot(const std::string& command, double reply_seconds);

  [[nodiscard]] play::Decision decide(const play::Game& game, const play::Passages& told);
  /// Tells it how the game went, if it is still listening.
  void dismiss(const play::Game& game, const play::Passages& told, const std::string& score_json);
  [[nodiscard]] std::size_t illegal_replies() const { return illegal_replies_; }

 private:
  /// Its reply, or why there is none.
  [[nodiscard]] play::Decision ask(const std::string& question);

  ChildProcess process_;
  double reply_seconds_;
  std::size_t turn_ = 0;
  std::size_t illegal_replies_ = 0;
};

}  // namespace clew::cli
