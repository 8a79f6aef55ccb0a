#pragma once

// Signals that would end the process are counted instead, so that a run can stop in good order.

#include <atomic>

namespace clew {

/// The count, for `Limits`.
[[nodiscard]] const std::atomic<int>& interrupts();
[[nodiscard]] bool is_interrupted();

/// From now on SIGINT and SIGTERM are counted, and the third ends the process.
void count_interrupts();
/// Lets them end it at once again, for a wait during which there is nothing to lose.
void release_interrupts();

/// For a session in which Ctrl-C cancels only one line or one search. From now on SIGHUP and SIGQUIT are
/// counted too, no signal ends the process, and a broken pipe is an error to its writer. Until a signal is
/// forgiven, no read of the main thread's blocks for long.
void count_interrupts_interactively();
/// Forgets any Ctrl-C. Returns false if some other signal has asked the process to end.
bool forgive_interrupts();
/// Ends the process quietly, as SIGPIPE would have, if standard output has lost its reader.
void end_if_output_is_unread();

/// Makes a file that grows past `ulimit -f` an error like a full disk.
void survive_file_size_limit();

}  // namespace clew
