#include "support/signals.hpp"

#include <poll.h>
#include <sys/time.h>
#include <unistd.h>

#include <chrono>
#include <csignal>

namespace clew {
namespace {

// These publish nothing but their own values.
std::atomic<int> interrupt_count = 0;
std::atomic<std::chrono::steady_clock::rep> last_interrupt = 0;
std::atomic<bool> is_asked_to_end = false;

/// Unlike std::signal, it lets the signal break off a system call.
void handle_signal(int signal, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

void die_of(int signal) {
  handle_signal(signal, SIG_DFL);
  (void)std::raise(signal);
}

void on_interrupt(int signal) {
  constexpr int kInterruptsToKill = 3;
  // `timeout` and some shells send one signal twice, to the process and to its group.
  constexpr auto kSameInterrupt = std::chrono::steady_clock::duration(std::chrono::milliseconds(50)).count();
  const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
  if (now - last_interrupt.exchange(now) >= kSameInterrupt && ++interrupt_count >= kInterruptsToKill)
    die_of(signal);
}

// A signal that comes just before a read does not break it off, so SIGALRM follows until the signal is
// heeded.
void remind_of_interrupt(int /*signal*/) {
  const itimerval soon{.it_value = {.tv_usec = 50'000}};
  if (is_interrupted()) setitimer(ITIMER_REAL, &soon, nullptr);
}

void on_interactive_interrupt(int signal) {
  if (signal != SIGINT) is_asked_to_end = true;
  ++interrupt_count;
  remind_of_interrupt(signal);
}

}  // namespace

const std::atomic<int>& interrupts() { return interrupt_count; }

bool is_interrupted() { return interrupt_count > 0 || is_asked_to_end; }

void count_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) handle_signal(signal, on_interrupt);
}

void release_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) handle_signal(signal, SIG_DFL);
  interrupt_count = 0;
}

void count_interrupts_interactively() {
  handle_signal(SIGALRM, remind_of_interrupt);
  handle_signal(SIGPIPE, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT}) handle_signal(signal, on_interactive_interrupt);
  // Under nohup it stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) handle_signal(SIGHUP, on_interactive_interrupt);
}

bool forgive_interrupts() {
  if (!is_asked_to_end) alarm(0);
  interrupt_count = 0;
  return !is_asked_to_end;
}

void end_if_output_is_unread() {
  pollfd output{STDOUT_FILENO, POLLOUT, 0};
  if (poll(&output, 1, 0) > 0 && (output.revents & POLLERR) != 0) die_of(SIGPIPE);
}

void survive_file_size_limit() { handle_signal(SIGXFSZ, SIG_IGN); }

}  // namespace clew
