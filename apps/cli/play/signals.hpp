#pragma once

// Signals during play. A person's Ctrl-C cancels one line or one search, so here the count can be cleared.

#include <atomic>

namespace clew::cli {

/// Lets Ctrl-C and SIGTERM end the process again, for a wait during which there is nothing to lose.
void release_interrupts();

/// From now on, signals that would end the process are counted, and a broken pipe is an error to its writer.
/// So a bot is always stopped, and a transcript written.
void catch_play_signals();

/// Ends the process quietly, as SIGPIPE would have, if standard output has lost its reader.
void end_if_output_is_unread();

/// For the limits of a search.
[[nodiscard]] const std::atomic<int>& play_interrupts();

[[nodiscard]] bool is_interrupted();

/// Forgets any Ctrl-C. Returns false if some other signal has asked the process to end.
bool forgive_interrupts();

}  // namespace clew::cli
