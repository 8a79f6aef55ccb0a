#include "apps/cli/play/signals.hpp"

#include <poll.h>
#include <unistd.h>

#include <csignal>

namespace clew::cli {
namespace {

// These publish nothing but their own values.
std::atomic<int> play_signal_count = 0;
std::atomic<bool> must_end_play = false;

void on_play_signal(int signal) {
  if (signal != SIGINT) must_end_play = true;
  ++play_signal_count;
}

}  // namespace

void release_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) (void)std::signal(signal, SIG_DFL);
}

void catch_play_signals() {
  struct sigaction action {};
  action.sa_handler = on_play_signal;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction before {};
    sigaction(signal, nullptr, &before);
    if (signal != SIGHUP || before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // For nohup.
  }
  (void)std::signal(SIGPIPE, SIG_IGN);
}

void end_if_output_is_unread() {
  pollfd output{STDOUT_FILENO, POLLOUT, 0};
  if (poll(&output, 1, 0) <= 0 || (output.revents & POLLERR) == 0) return;
  (void)std::signal(SIGPIPE, SIG_DFL);
  (void)std::raise(SIGPIPE);
}

const std::atomic<int>& play_interrupts() { return play_signal_count; }

bool is_interrupted() { return play_signal_count > 0 || must_end_play; }

bool forgive_interrupts() {
  play_signal_count = 0;
  return !must_end_play;
}

}  // namespace clew::cli
