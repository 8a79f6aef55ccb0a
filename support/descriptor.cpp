#include "support/descriptor.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace clew {

Descriptor::Descriptor(const std::string& path, Mode mode) {
  constexpr std::array kFlags{O_RDONLY | O_NONBLOCK, O_RDONLY | O_NONBLOCK | O_NOFOLLOW,
                              O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, O_RDONLY | O_DIRECTORY,
                              O_TMPFILE | O_RDWR};
  number_ = open(path.c_str(), kFlags.at(static_cast<std::size_t>(mode)) | O_CLOEXEC,
                 mode == Mode::nameless ? 0600 : 0666);
  if (!is_open() && mode == Mode::nameless) {
    // Some file systems, such as NFS, can only forget a name.
    std::string name = path + "/.clew-spill-XXXXXX";
    if ((number_ = mkostemp(name.data(), O_CLOEXEC)) >= 0) unlink(name.c_str());
  }
  if (!is_open()) error_ = errno;
}

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

std::optional<std::uint64_t> Descriptor::size() const {
  struct stat status {};
  if (fstat(number_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return static_cast<std::uint64_t>(status.st_size);
}

bool Descriptor::try_lock() const { return flock(number_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK; }

void Descriptor::write_behind(std::uint64_t bytes_done) const {
  (void)sync_file_range(number_, 0, 0, SYNC_FILE_RANGE_WRITE);
  if (bytes_done > 0) (void)posix_fadvise(number_, 0, static_cast<off_t>(bytes_done), POSIX_FADV_DONTNEED);
}

int Descriptor::sync() const { return error_ != 0 || fsync(number_) == 0 ? error_ : errno; }

int Descriptor::read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const {
  if (error_ != 0) return error_;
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
  if (error_ != 0) return error_;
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
