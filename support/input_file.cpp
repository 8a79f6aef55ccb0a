#include "support/input_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "support/descriptor.hpp"

namespace clew {

int read_whole_file(const std::string& path, std::size_t most, Budget* budget, std::string& bytes) {
  constexpr int kWaitMilliseconds = 20;
  // Without O_NONBLOCK, opening a FIFO would wait for its writer, out of the budget's sight.
  const Descriptor file(path == "-" ? dup(STDIN_FILENO)
                                    : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file.is_open()) return errno;
  struct stat status {};
  if (fstat(file.number(), &status) == 0 && std::cmp_greater(status.st_size, most)) return EFBIG;
  std::array<char, 1 << 16> chunk;
  while (bytes.size() <= most) {
    const bool may_move = bytes.size() + chunk.size() > bytes.capacity();
    if (budget != nullptr) budget->require(may_move ? bytes.size() : 0);
    pollfd input{file.number(), POLLIN, 0};
    const int ready = poll(&input, 1, kWaitMilliseconds);
    if (ready == 0) continue;
    const ssize_t got = ready < 0 ? -1 : read(file.number(), chunk.data(), chunk.size());
    if (got == 0) return 0;
    if (got > 0) {
      bytes.append(chunk.data(), static_cast<std::size_t>(got));
    } else if (errno != EAGAIN && (errno != EINTR || budget == nullptr)) {
      return errno;
    }
  }
  return EFBIG;
}

FileStamp stamp_of_file(const std::string& path) {
  struct stat status {};
  (void)stat(path.c_str(), &status);
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

}  // namespace clew
