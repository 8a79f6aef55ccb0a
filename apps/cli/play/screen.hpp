#pragma once

// What play reads and prints, and the transcript of it. A transcript is a script: all but its moves are
// comments.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "apps/play/game.hpp"
#include "reports/terminal.hpp"
#include "support/terminal.hpp"

namespace clew::cli {

inline constexpr std::string_view kTranscriptOpening = "# clew transcript ";

/// "7", or "7 paused".
[[nodiscard]] std::string beginning_text(play::Beginning beginning);
[[nodiscard]] std::optional<play::Beginning> read_beginning(std::string_view text);

struct TranscriptHead {
  std::string fingerprint;
  play::Beginning beginning;
};

/// Nothing if `script` is no transcript. Throws OutputError if it is a damaged one, or of a later version.
[[nodiscard]] std::optional<TranscriptHead> read_transcript_head(const SourceFile& script);

/// Gives nothing at the end of input, and an empty line for a signal.
using LineReader = std::function<std::optional<std::string>()>;

/// Reads the terminal through libedit, with history. `completions` gives the whole lines that Tab may offer
/// just now.
[[nodiscard]] LineReader line_editor(std::function<std::vector<std::string>()> completions,
                                     bool prompts_on_stderr);

class PlayScreen {
 public:
  /// Without a stream, only the transcript is kept.
  explicit PlayScreen(std::optional<Stream> stream);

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
  bool colour_;
  std::string transcript_;
};

}  // namespace clew::cli
