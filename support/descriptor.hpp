#pragma once

#include <cerrno>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

namespace clew {

/// An open file. Reads and writes name their place, so threads may share one.
class Descriptor {
 public:
  enum class Mode {
    read,
    read_unless_link,
    replace,  ///< Makes the file, or empties it. It follows no link.
    folder,
    nameless,  ///< A new file in that folder, which goes when it is closed, however the process ends.
  };

  Descriptor() = default;
  /// `number` may be -1, for a file that could not be opened. errno must then say why.
  explicit Descriptor(int number) : number_(number), error_(number < 0 ? errno : 0) {}
  Descriptor(const std::string& path, Mode mode);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)), error_(other.error_) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    error_ = other.error_;
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

  /// Why it could not be opened: an errno, or 0.
  [[nodiscard]] int error() const { return error_; }
  /// Nothing unless it is a plain file.
  [[nodiscard]] std::optional<std::uint64_t> size() const;
  /// Returns false if another process holds the lock. A file system that has no locks is used without one.
  [[nodiscard]] bool try_lock() const;
  /// Has the disk start on what was written, and drops the first `bytes_done` from the cache.
  void write_behind(std::uint64_t bytes_done) const;

  /// These return an errno, or 0, and error() if it is not open. A file that ends too soon gives ENODATA.
  [[nodiscard]] int read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const;
  /// Past `ulimit -f` it gives EFBIG, where the kernel would end the process.
  [[nodiscard]] int write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const;
  /// Waits until all is on the disk.
  [[nodiscard]] int sync() const;

 private:
  int number_ = -1;
  int error_ = 0;
};

}  // namespace clew
