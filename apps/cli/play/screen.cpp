#include <fmt/format.h>
#include <fmt/ranges.h>
#include <histedit.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <clocale>
#include <cstdio>
#include <memory>
#include <stdexcept>

#include "apps/cli/invocation.hpp"
#include "apps/cli/play/shell.hpp"
#include "apps/play/game.hpp"
#include "support/output_file.hpp"
#include "support/signals.hpp"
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

struct LineEditor {
  std::function<std::vector<std::string>()> completions;
  std::FILE* screen;
  std::unique_ptr<History, void (*)(History*)> past{history_init(), history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor{el_init("clew", stdin, screen, stderr), el_end};

  static const char* prompt(EditLine* /*editor*/) { return "> "; }

  static unsigned char complete(EditLine* editor, int /*key*/) {
    LineEditor* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    const LineInfo* line = el_line(editor);
    const std::string typed(line->buffer, line->cursor);
    std::vector<std::string> matches = self->completions();
    std::erase_if(matches, [&](const std::string& whole) {
      return !std::ranges::equal(std::string_view(whole).substr(0, typed.size()), typed, {}, ascii_lower,
                                 ascii_lower);
    });
    if (matches.empty()) return CC_ERROR;
    const std::string& first = matches.front();
    std::size_t shared = first.size();
    for (const std::string& match : matches) {
      const auto differs = std::ranges::mismatch(first, match, {}, ascii_lower, ascii_lower).in1;
      shared = std::min(shared, static_cast<std::size_t>(differs - first.begin()));
    }
    while (shared > typed.size() && continues_character(first[shared])) --shared;
    if (shared > typed.size()) {
      el_insertstr(editor, first.substr(typed.size(), shared - typed.size()).c_str());
      return CC_REFRESH;
    }
    (void)std::fputs(fmt::format("\n{}\n", fmt::join(matches, "   ")).c_str(), self->screen);
    return CC_REDISPLAY;
  }
};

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

play::Beginning beginning_of_script(const SourceFile& script, const World& world) {
  std::string head;
  std::uint32_t line = 0;
  while (head.empty() && line < script.line_count()) head = as_typed(script.text(script.line(++line)));
  if (!head.starts_with(kTranscriptOpening)) return {};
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
  if (words[2] != fingerprint_of(world))
    tell_warning("the world or its goals are not those of this transcript, so it may go otherwise");
  return *beginning;
}

void PlayScreen::begin_transcript(const play::Game& game) {
  transcript_ = fmt::format("{}{} world {} seed {}\n", kTranscriptOpening, kTranscriptVersion,
                            fingerprint_of(game.world()), beginning_text(game.beginning()));
  for (const play::Entry& entry : game.entries()) record(entry.line);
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

LineReader line_editor(std::function<std::vector<std::string>()> completions, bool prompts_on_stderr) {
  constexpr int kLinesRemembered = 1000;
  // Worlds are UTF-8 in any locale, and libedit drops each byte that is not a character of the one it has.
  (void)std::setlocale(LC_CTYPE, "C.UTF-8");  // NOLINT(concurrency-mt-unsafe): no worker is at work.
  const auto self =
      std::make_shared<LineEditor>(LineEditor{std::move(completions), prompts_on_stderr ? stderr : stdout});
  EditLine* editor = self->editor.get();
  if (editor == nullptr || !self->past) throw std::runtime_error("cannot set up the terminal");
  HistEvent event;
  history(self->past.get(), &event, H_SETSIZE, kLinesRemembered);
  history(self->past.get(), &event, H_SETUNIQUE, 1);
  el_set(editor, EL_CLIENTDATA, self.get());
  el_set(editor, EL_PROMPT, LineEditor::prompt);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_HIST, history, self->past.get());
  el_set(editor, EL_ADDFN, "clew-complete", "Complete a move", LineEditor::complete);
  el_set(editor, EL_BIND, "^I", "clew-complete", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_source(editor, nullptr);
  return [self]() -> std::optional<std::string> {
    // By itself libedit prompts first, and the terminal would echo and edit what is typed in between.
    el_set(self->editor.get(), EL_PREP_TERM, 1);
    int count = 0;
    const char* typed = el_gets(self->editor.get(), &count);
    if (typed == nullptr) {
      const bool was_signalled = is_interrupted() || (count < 0 && errno == EINTR);
      (void)std::fputs("\n", self->screen);
      (void)std::fflush(self->screen);
      return was_signalled ? std::optional<std::string>("") : std::nullopt;
    }
    std::string line(trimmed(typed));
    if (HistEvent entered; !line.empty()) history(self->past.get(), &entered, H_ENTER, line.c_str());
    return line;
  };
}

}  // namespace clew::cli
