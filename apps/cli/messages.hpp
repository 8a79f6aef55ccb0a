#pragma once

// What goes to standard error. A failure to write there has nowhere to be reported.

#include <functional>
#include <string>
#include <string_view>

#include "support/budget.hpp"
#include "support/diagnostic.hpp"
#include "support/terminal.hpp"

namespace clew::cli {

void tell(std::string_view text);
/// These are one line each, after "clew: error: " or the like.
void tell_error(std::string_view message);
void tell_warning(std::string_view message);
/// About a run that goes on. It takes the place of the progress line.
void tell_note(std::string_view message);
/// The errors among them, and how many those are.
void tell_errors(const Diagnostics& diagnostics);

/// One line, redrawn in place and erased at the end. It appears only on a terminal, and only once a run has
/// taken long enough to wonder about.
class ProgressLine {
 public:
  /// It shows the progress of work within `limits`; without `words`, as that of a search.
  explicit ProgressLine(Limits& limits, std::function<std::string(const Progress&)> words = nullptr);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

 private:
  std::optional<double> last_shown_;
};

}  // namespace clew::cli
