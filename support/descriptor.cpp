#include "support/descriptor.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>

namespace clew {

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

int Descriptor::read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pread(number_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) return ENODATA;
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return 0;
}

int Descriptor::write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const {
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + bytes.size() > limit.rlim_cur)
    return EFBIG;
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pwrite(number_, bytes.data() + done, bytes.size() - done, static_cast<off_t>(offset + done));
    if (count < 0 && errno != EINTR) return errno;
    if (count > 0) done += static_cast<std::size_t>(count);
  }
  return 0;
}

}  // namespace clew
