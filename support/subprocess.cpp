#include "support/subprocess.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>
#include <thread>

#include "support/output_file.hpp"

namespace clew {
namespace {

constexpr std::chrono::milliseconds kSliceOfAWait(2);

// In slices, since a signal may be taken by another thread and not wake this one.
bool await_pipe(const Descriptor& pipe, short events, const Subprocess::MayWait& may_wait) {
  for (pollfd watched{pipe.number(), events, 0}; may_wait();) {
    if (poll(&watched, 1, static_cast<int>(kSliceOfAWait.count())) > 0) return true;
  }
  return false;
}

}  // namespace

Subprocess::Subprocess(std::vector<std::string> command, std::string_view name) {
  const auto require = [&](bool is_well) {
    if (!is_well)
      throw OutputError(fmt::format("cannot start {}: {}", name, std::generic_category().message(errno)));
  };
  const auto open_pipe = [&] {
    std::array<int, 2> ends{};
    require(pipe2(ends.data(), O_CLOEXEC) == 0);
    return std::pair(Descriptor(ends[0]), Descriptor(ends[1]));
  };
  auto [its_input, input] = open_pipe();
  auto [output, its_output] = open_pipe();
  auto [from_child, to_parent] = open_pipe();
  std::vector<char*> words(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) words[i] = command[i].data();
  const pid_t parent = getpid();
  id_ = fork();
  require(id_ >= 0);
  if (id_ == 0) {
    (void)std::signal(SIGPIPE, SIG_DFL);
    // It must not outlive this thread, however that ends. A pipe that has the number 0 already must stay
    // open.
    if (setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        dup2(its_input.number(), STDIN_FILENO) >= 0 && dup2(its_output.number(), STDOUT_FILENO) >= 0 &&
        fcntl(STDIN_FILENO, F_SETFD, 0) == 0) {
      execvp(words[0], words.data());
    }
    _exit(kCannotRun);
  }
  // This pipe closes when the child becomes the program. Until then it seems to hold all of this process's
  // memory.
  to_parent = Descriptor();
  for (char none = 0; ::read(from_child.number(), &none, 1) < 0 && errno == EINTR;) continue;
  fcntl(input.number(), F_SETFL, O_NONBLOCK);
  input_ = std::move(input);
  output_ = std::move(output);
}

Subprocess::~Subprocess() {
  // It is not reaped until now, so the id cannot have passed to another group.
  kill(-id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
}

Subprocess::Result Subprocess::write(std::string_view bytes, const MayWait& may_wait) const {
  while (!bytes.empty()) {
    if (!await_pipe(input_, POLLOUT, may_wait)) return Result::given_up;
    const auto usual = std::signal(SIGPIPE, SIG_IGN);  // A child that has gone must not end this process.
    const ssize_t written = ::write(input_.number(), bytes.data(), bytes.size());
    const bool is_closed = written < 0 && errno != EINTR && errno != EAGAIN;
    (void)std::signal(SIGPIPE, usual);
    if (is_closed) return Result::closed;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return Result::done;
}

Subprocess::Result Subprocess::read(std::string& bytes, const MayWait& may_wait) const {
  if (!await_pipe(output_, POLLIN, may_wait)) return Result::given_up;
  std::array<char, 1 << 14> buffer{};
  const ssize_t got = ::read(output_.number(), buffer.data(), buffer.size());
  if (got > 0) bytes.append(buffer.data(), static_cast<std::size_t>(got));
  return got > 0 || (got < 0 && errno == EINTR) ? Result::done : Result::closed;
}

std::optional<Subprocess::Exit> Subprocess::await_exit(std::chrono::milliseconds patience) const {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  do {
    siginfo_t end{};
    // It fails if SIGCHLD is ignored, since the kernel has then reaped the child, and kept no code.
    if (waitid(P_PID, static_cast<id_t>(id_), &end, WEXITED | WNOHANG | WNOWAIT) != 0) return Exit{false, -1};
    if (end.si_pid != 0) return Exit{end.si_code != CLD_EXITED, end.si_status};
    std::this_thread::sleep_for(kSliceOfAWait);
  } while (std::chrono::steady_clock::now() < deadline);
  return std::nullopt;
}

void Subprocess::ask_to_end() const { kill(-id_, SIGTERM); }

std::uint64_t Subprocess::own_bytes() const {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::uint64_t shared = 0;
  std::ifstream(fmt::format("/proc/{}/statm", id_)) >> mapped >> resident >> shared;
  return (resident - shared) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace clew
