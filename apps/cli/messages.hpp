#pragma once

// The process's side of a run: colour, the progress line and Ctrl-C.

#include <atomic>
#include <string>
#include <string_view>

#include "support/budget.hpp"

namespace clew::cli {

/// Empty if it is not set.
[[nodiscard]] std::string_view environment(const char* name);

[[nodiscard]] bool is_terminal(int descriptor);
/// From now on, none is.
void distrust_terminals();

/// Whether `descriptor` is a terminal, and NO_COLOR does not forbid it.
[[nodiscard]] bool wants_colour(int descriptor);

/// Writes to standard error. A failure there has nowhere to be reported.
void tell(std::string_view text);
/// A sentence about a run that goes on. It takes the place of the progress line.
void tell_note(const std::string& note);

/// From now on, SIGINT and SIGTERM are counted instead of ending the process, until the third.
[[nodiscard]] const std::atomic<int>& count_interrupts();

/// One line on standard error, redrawn in place and erased at the end. It appears only on a terminal, and
/// only once a run has taken long enough to wonder about.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(const Progress& progress);
  /// For a line in other words: whether it is time for one, `seconds` into the run, and its showing.
  [[nodiscard]] bool is_due(double seconds);
  void show(std::string line);

 private:
  bool enabled_;
  bool shown_ = false;
  double next_update_;
};

}  // namespace clew::cli
