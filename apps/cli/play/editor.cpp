#include <fmt/format.h>
#include <fmt/ranges.h>
#include <histedit.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdio>
#include <memory>
#include <stdexcept>

#include "apps/cli/play/screen.hpp"
#include "support/signals.hpp"
#include "support/text.hpp"

namespace clew::cli {
namespace {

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
