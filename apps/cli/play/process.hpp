#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace clew::cli {

/// A shell command that is spoken to a line at a time. Its standard error is clew's own. It has a process
/// group to itself, all of which ends when this does.
class ChildProcess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;
  enum class Result { done, closed, late, too_long, interrupted };

  static constexpr std::size_t kLongestLine = std::size_t{1} << 20;

  /// Throws OutputError if there is no shell to run.
  explicit ChildProcess(std::string command);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Closes its input, allows it a moment to finish, and then sends SIGTERM and SIGKILL.
  ~ChildProcess();

  [[nodiscard]] Result write(std::string_view bytes, Deadline deadline);
  [[nodiscard]] Result read_line(std::string& line, Deadline deadline);
  /// "exited with code 3", if it ends within `patience`.
  [[nodiscard]] std::optional<std::string> await_end(std::chrono::milliseconds patience) const;

 private:
  pid_t id_ = 0;
  int input_ = -1;
  int output_ = -1;
  std::string unread_;
};

}  // namespace clew::cli
