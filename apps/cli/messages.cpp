#include "apps/cli/messages.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "support/text.hpp"

namespace clew::cli {
namespace {

constexpr double kQuietSeconds = 0.4;
constexpr double kRedrawSeconds = 0.1;
constexpr int kInterruptsToKill = 3;

std::atomic<int> interrupt_count = 0;
std::atomic<std::chrono::steady_clock::rep> last_interrupt = 0;
std::atomic<bool> trusts_terminals = true;

bool is_capable_terminal(int descriptor) { return is_terminal(descriptor) && environment("TERM") != "dumb"; }

void on_interrupt(int signal) {
  // `timeout` and some shells send one signal twice, to the process and to its group.
  constexpr auto kSameInterrupt = std::chrono::steady_clock::duration(std::chrono::milliseconds(50)).count();
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  if (now - last_interrupt.exchange(now) < kSameInterrupt || ++interrupt_count < kInterruptsToKill) return;
  (void)std::signal(signal, SIG_DFL);
  (void)std::raise(signal);
}

}  // namespace

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets any.
  return value != nullptr ? value : "";
}

bool is_terminal(int descriptor) { return trusts_terminals && isatty(descriptor) == 1; }

void distrust_terminals() { trusts_terminals = false; }

bool wants_colour(int descriptor) {
  return is_capable_terminal(descriptor) && environment("NO_COLOR").empty();
}

void tell(std::string_view text) { (void)std::fwrite(text.data(), 1, text.size(), stderr); }

void tell_note(const std::string& note) {
  tell(fmt::format("{}clew: note: {}\n", is_capable_terminal(STDERR_FILENO) ? "\r\x1b[K" : "",
                   printable(note)));
}

const std::atomic<int>& count_interrupts() {
  struct sigaction action {};
  action.sa_handler = on_interrupt;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  return interrupt_count;
}

ProgressLine::ProgressLine() : enabled_(is_capable_terminal(STDERR_FILENO)), next_update_(kQuietSeconds) {}

ProgressLine::~ProgressLine() {
  if (shown_) tell("\r\x1b[K");
}

bool ProgressLine::is_due(double seconds) {
  if (!enabled_ || seconds < next_update_) return false;
  next_update_ = seconds + kRedrawSeconds;
  return true;
}

void ProgressLine::update(const Progress& progress) {
  if (!is_due(progress.seconds)) return;
  show(fmt::format("{}: {} states, depth {}, {}, {:.1f} s", progress.phase, with_commas(progress.states),
                   with_commas(progress.depth), as_size(progress.resident_bytes), progress.seconds));
}

void ProgressLine::show(std::string line) {
  shown_ = true;
  // A line that wrapped could not be redrawn in place.
  if (winsize size{}; ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    line = line.substr(0, size.ws_col - 1U);
  }
  tell(fmt::format("\r{}\x1b[K", line));
}

}  // namespace clew::cli
