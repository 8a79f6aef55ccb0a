#pragma once

// The player `exec:COMMAND`. docs/play.md gives the protocol.

#include <cstddef>
#include <string>

#include "apps/play/players.hpp"
#include "support/subprocess.hpp"

namespace clew::cli {

class Bot {
 public:
  /// Throws OutputError if it cannot be started.
  Bot(const std::string& command, double reply_seconds);
  /// Closes its input, and allows it a moment to finish before it is sent SIGTERM and SIGKILL.
  ~Bot();

  /// After an interrupt, it gives a fault that the caller must overlook.
  [[nodiscard]] play::Decision decide(const play::Game& game, const play::Passages& told);
  /// Tells it how the game went, if it is still listening.
  void dismiss(const play::Game& game, const play::Passages& told, const std::string& score_json);
  [[nodiscard]] std::size_t illegal_replies() const { return illegal_replies_; }

 private:
  /// Its reply, or why there is none.
  [[nodiscard]] play::Decision ask(const std::string& question);

  Subprocess process_;
  std::string unread_;
  double reply_seconds_;
  std::size_t turn_ = 0;
  std::size_t illegal_replies_ = 0;
};

}  // namespace clew::cli
