#include "apps/cli/play/screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "apps/cli/messages.hpp"
#include "apps/play/save.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

constexpr std::string_view kTranscriptVersion = "1";

std::size_t screen_width(std::optional<Stream> stream) {
  constexpr std::size_t kUsual = 80;
  constexpr std::size_t kNarrowest = 20;
  constexpr std::size_t kWidest = 100;
  const std::size_t columns = stream ? columns_of(*stream) : 0;
  return columns == 0 ? kUsual : std::clamp(columns - 1, kNarrowest, kWidest);
}

}  // namespace

std::string beginning_text(play::Beginning beginning) {
  return fmt::format("{}{}", beginning.seed, beginning.is_paused ? " paused" : "");
}

std::optional<play::Beginning> read_beginning(std::string_view text) {
  play::Beginning beginning;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), beginning.seed);
  const std::string rest = as_typed(std::string_view(end, text.end()));
  beginning.is_paused = rest == "paused";
  return error == std::errc() && (rest.empty() || beginning.is_paused) ? std::optional(beginning)
                                                                       : std::nullopt;
}

std::optional<TranscriptHead> read_transcript_head(const SourceFile& script) {
  std::string head;
  std::uint32_t line = 0;
  while (head.empty() && line < script.line_count()) head = as_typed(script.text(script.line(++line)));
  if (!head.starts_with(kTranscriptOpening)) return std::nullopt;
  const std::vector<std::string> words = split(head.substr(kTranscriptOpening.size()), ' ');
  if (words.front() != kTranscriptVersion) {
    throw OutputError(fmt::format("{}:{}: this is a transcript of version {}, and this clew reads version {}",
                                  script.path(), line, words.front(), kTranscriptVersion));
  }
  constexpr std::string_view kSeed = " seed ";
  const std::size_t seed = head.find(kSeed);
  const auto beginning =
      seed == std::string::npos ? std::nullopt : read_beginning(head.substr(seed + kSeed.size()));
  if (!beginning || words[1] != "world")
    throw OutputError(
        fmt::format("{}:{}: the first line of this transcript is damaged", script.path(), line));
  return TranscriptHead{words[2], *beginning};
}

PlayScreen::PlayScreen(std::optional<Stream> stream)
    : stream_(stream), colour_(stream && wants_colour(*stream)) {}

void PlayScreen::begin_transcript(const play::Game& game) {
  transcript_ = fmt::format("{}{} world {} seed {}\n", kTranscriptOpening, kTranscriptVersion,
                            fingerprint_of(game.world()), beginning_text(game.beginning()));
}

void PlayScreen::record(std::string_view line) { transcript_ += fmt::format("\n{}\n", printable(line)); }

void PlayScreen::echo(std::string_view line) {
  print(Terminal(colour_).end_line().add("> ").add(line, Tone::strong).end_line().text());
}

void PlayScreen::show(const play::Passages& told) {
  using Kind = play::Passage::Kind;
  std::size_t indent = 0;
  for (const play::Passage& passage : told) {
    const Tone tone = passage.kind == Kind::title || passage.kind == Kind::room ? Tone::strong
                      : passage.kind == Kind::aside                             ? Tone::faint
                                                                                : Tone::plain;
    passage.kind == Kind::event ? say("* " + passage.text) : say(passage.text, tone, indent);
    if (passage.kind == Kind::event) indent = 2;
  }
}

void PlayScreen::list(const std::vector<std::string>& choices) {
  std::vector<std::string> cells;
  std::size_t width = 1;
  for (const std::string& choice : choices) {
    cells.push_back(fmt::format("{:>3}. {}", cells.size() + 1, choice));
    width = std::max(width, cells.back().size() + 1);
  }
  const std::size_t columns = std::max<std::size_t>(1, screen_width(stream_) / width);
  Terminal text(colour_);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    text.pad(i % columns * width).add(cells[i], Tone::faint);
    if (i % columns + 1 == columns || i + 1 == cells.size()) text.end_line();
  }
  print(text.text());
}

void PlayScreen::print(std::string_view text) const {
  if (stream_ == Stream::output) write_whole("-", text);
  if (stream_ == Stream::error) tell(text);
}

void PlayScreen::say(std::string_view text, Tone tone, std::size_t indent) {
  const std::size_t width = screen_width(stream_) - indent;
  Terminal shown(colour_);
  for (const std::string& paragraph : split(text, '\n')) {
    for (const std::string& line :
         paragraph.size() <= width ? std::vector{paragraph} : wrapped(paragraph, width)) {
      shown.pad(indent).add(line, tone).end_line();
      transcript_ += fmt::format("# {:{}}{}\n", "", indent, printable(line));
    }
  }
  print(shown.text());
}

}  // namespace clew::cli
