#pragma once

// What `clew play` adds to apps/play: the terminal, the commands of its prompt, and bots.

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "apps/play/game.hpp"
#include "apps/play/players.hpp"
#include "reports/terminal.hpp"
#include "support/subprocess.hpp"
#include "support/terminal.hpp"

namespace clew::cli {

// What play reads and prints, and the transcript of it. A transcript is a script: all but its moves are
// comments.

inline constexpr std::string_view kTranscriptOpening = "# clew transcript ";

/// "7", or "7 paused".
[[nodiscard]] std::string beginning_text(play::Beginning beginning);
[[nodiscard]] std::optional<play::Beginning> read_beginning(std::string_view text);

/// The usual one, unless `script` is a transcript. It warns if that is of another world, and throws
/// OutputError if it is damaged or of a later version.
[[nodiscard]] play::Beginning beginning_of_script(const SourceFile& script, const World& world);

/// Gives nothing at the end of input, and an empty line for a signal.
using LineReader = std::function<std::optional<std::string>()>;

/// Reads the terminal through libedit, with history. `completions` gives the whole lines that Tab may offer
/// just now.
[[nodiscard]] LineReader line_editor(std::function<std::vector<std::string>()> completions,
                                     bool prompts_on_stderr);

class PlayScreen {
 public:
  /// Without a stream, only the transcript is kept.
  explicit PlayScreen(std::optional<Stream> stream) : stream_(stream) {}

  void begin_transcript(const play::Game& game);
  /// Adds a line that a replay will obey.
  void record(std::string_view line);
  [[nodiscard]] const std::string& transcript() const { return transcript_; }

  /// Shows a line as if it had been typed.
  void echo(std::string_view line);
  void show(const play::Passages& told);
  void say(std::string_view text, Tone tone = Tone::plain, std::size_t indent = 0);
  void list(const std::vector<std::string>& choices);
  void skip_line() const { print("\n"); }

 private:
  void print(std::string_view text) const;

  std::optional<Stream> stream_;
  bool colour_ = stream_ && wants_colour(*stream_);
  std::string transcript_;
};

/// Runs a game for whoever plays it: moves, clew's own commands, and the warnings.
class PlayShell {
 public:
  /// Why a line was not obeyed.
  using Refusal = std::optional<std::string>;

  /// `world` is the path that the game's world was read from.
  PlayShell(std::string world, play::Game game, play::Solver& solver, PlayScreen& screen, bool warns)
      : world_(std::move(world)), game_(std::move(game)), solver_(solver), screen_(screen), warns_(warns) {}

  /// Shows the opening, or where a restored game stands.
  void open();
  /// A move, its number or a command. A comment does nothing.
  [[nodiscard]] Refusal obey(std::string_view line);
  [[nodiscard]] Refusal move(const std::string& line);
  /// With `--warn`, says what there is to say of the moves so far, unless that has been said.
  void warn();

  [[nodiscard]] bool is_comment(std::string_view line) const;
  [[nodiscard]] bool has_quit() const { return has_quit_; }
  [[nodiscard]] const play::Game& game() const { return game_; }
  /// What the game has told since the last call.
  [[nodiscard]] play::Passages take_news() { return std::exchange(news_, {}); }
  [[nodiscard]] std::vector<std::string> choices() const;
  [[nodiscard]] std::vector<std::string> completions() const;

 private:
  struct Command;
  [[nodiscard]] static const std::vector<Command>& commands();

  Refusal restart(const std::string& operand);
  Refusal save(const std::string& operand);
  Refusal restore(const std::string& operand);
  void undo();
  void hint();
  void look() { screen_.show(game_.look()); }
  void inventory();
  void state();
  void list_moves();
  void help();
  void quit() { has_quit_ = true; }

  Refusal choose(const std::string& digits);
  void relay(const play::Passages& told);
  void switch_to(play::Game game);
  [[nodiscard]] std::string save_path(const std::string& operand) const;

  std::string world_;
  play::Game game_;
  play::Solver& solver_;
  PlayScreen& screen_;
  bool warns_;
  play::Passages news_;
  std::string last_save_;
  std::optional<std::size_t> warned_at_;  ///< The move that was called fatal.
  bool has_said_it_cannot_tell_ = false;
  std::set<std::string> doubts_told_;
  bool has_quit_ = false;
};

/// The player `exec:COMMAND`. docs/reference/play.md gives the protocol.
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
