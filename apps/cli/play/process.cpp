#include "apps/cli/play/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

#include "apps/cli/play/signals.hpp"
#include "support/output_file.hpp"

namespace clew::cli {
namespace {

constexpr std::chrono::milliseconds kTimeToFinish{1000};
constexpr std::chrono::milliseconds kTimeToObeySignal{300};

[[noreturn]] void cannot_start_child(int error) {
  throw OutputError(fmt::format("cannot start the bot: {}", std::generic_category().message(error)));
}

// In slices, since a signal may be taken by another thread and not wake this one.
ChildProcess::Result await_pipe(int descriptor, short events, ChildProcess::Deadline deadline) {
  constexpr int kSliceMilliseconds = 50;
  for (pollfd watched{descriptor, events, 0};;) {
    if (is_interrupted()) return ChildProcess::Result::interrupted;
    if (std::chrono::steady_clock::now() >= deadline) return ChildProcess::Result::late;
    if (poll(&watched, 1, kSliceMilliseconds) > 0) return ChildProcess::Result::done;
  }
}

}  // namespace

ChildProcess::ChildProcess(std::string command) {
  std::array<int, 2> down{};
  std::array<int, 2> up{};
  if (pipe2(down.data(), O_CLOEXEC) != 0 || pipe2(up.data(), O_CLOEXEC) != 0) cannot_start_child(errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, down[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, up[1], STDOUT_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t defaults;
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  std::string shell = "/bin/sh";
  std::string option = "-c";
  std::array<char*, 4> words{shell.data(), option.data(), command.data(), nullptr};
  const int error = posix_spawn(&id_, shell.c_str(), &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(down[0]);
  close(up[1]);
  input_ = down[1];
  output_ = up[0];
  if (error != 0) {
    close(input_);
    close(output_);
    cannot_start_child(error);
  }
  fcntl(input_, F_SETFL, O_NONBLOCK);
}

ChildProcess::~ChildProcess() {
  close(input_);
  if (!await_end(kTimeToFinish)) {
    kill(-id_, SIGTERM);
    (void)await_end(kTimeToObeySignal);
  }
  // It is not reaped until now, so the id cannot have passed to another group.
  kill(-id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
  close(output_);
}

ChildProcess::Result ChildProcess::write(std::string_view bytes, Deadline deadline) {
  while (!bytes.empty()) {
    if (const Result result = await_pipe(input_, POLLOUT, deadline); result != Result::done) return result;
    const ssize_t written = ::write(input_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR && errno != EAGAIN) return Result::closed;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return Result::done;
}

ChildProcess::Result ChildProcess::read_line(std::string& line, Deadline deadline) {
  std::array<char, 1 << 14> buffer{};
  std::size_t end = 0;
  while ((end = unread_.find('\n')) == std::string::npos) {
    if (unread_.size() > kLongestLine) return Result::too_long;
    if (const Result result = await_pipe(output_, POLLIN, deadline); result != Result::done) return result;
    const ssize_t got = read(output_, buffer.data(), buffer.size());
    if (got > 0) {
      unread_.append(buffer.data(), static_cast<std::size_t>(got));
    } else if (got == 0 || errno != EINTR) {
      if (unread_.empty()) return Result::closed;
      unread_ += '\n';
    }
  }
  line = unread_.substr(0, end);
  unread_.erase(0, end + 1);
  return Result::done;
}

std::optional<std::string> ChildProcess::await_end(std::chrono::milliseconds patience) const {
  const Deadline deadline = std::chrono::steady_clock::now() + patience;
  for (; std::chrono::steady_clock::now() < deadline;
       std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    siginfo_t end{};
    if (waitid(P_PID, static_cast<id_t>(id_), &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid == 0)
      continue;
    return fmt::format("{} {}", end.si_code == CLD_EXITED ? "exited with code" : "was killed by signal",
                       end.si_status);
  }
  return std::nullopt;
}

}  // namespace clew::cli
