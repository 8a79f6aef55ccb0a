#include "apps/cli/messages.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "reports/reports.hpp"
#include "support/text.hpp"

namespace clew::cli {

void tell(std::string_view text) { (void)std::fwrite(text.data(), 1, text.size(), stderr); }

void tell_error(std::string_view message) { tell(fmt::format("clew: error: {}\n", printable(message))); }

void tell_warning(std::string_view message) { tell(fmt::format("clew: warning: {}\n", printable(message))); }

void tell_note(std::string_view message) {
  tell(fmt::format("{}clew: note: {}\n", is_capable_terminal(Stream::error) ? "\r\x1b[K" : "",
                   printable(message)));
}

void tell_errors(const Diagnostics& diagnostics) {
  tell(errors_text(diagnostics, wants_colour(Stream::error)));
}

ProgressLine::ProgressLine(Limits& limits, std::function<std::string(const Progress&)> words) {
  constexpr double kQuietSeconds = 0.4;
  constexpr double kRedrawSeconds = 0.1;
  if (!is_capable_terminal(Stream::error)) return;
  limits.on_progress = [this, describe = std::move(words)](const Progress& now) {
    if (now.seconds < (last_shown_ ? *last_shown_ + kRedrawSeconds : kQuietSeconds)) return;
    last_shown_ = now.seconds;
    const std::string what =
        describe ? describe(now)
                 : fmt::format("{}: {} states, depth {}, {}", now.phase, with_commas(now.states),
                               with_commas(now.depth), as_size(now.resident_bytes));
    std::string line = fmt::format("{}, {:.1f} s", what, now.seconds);
    // A line that wrapped could not be redrawn in place.
    if (const std::size_t columns = columns_of(Stream::error)) line = line.substr(0, columns - 1);
    tell(fmt::format("\r{}\x1b[K", line));
  };
}

ProgressLine::~ProgressLine() {
  if (last_shown_) tell("\r\x1b[K");
}

}  // namespace clew::cli
