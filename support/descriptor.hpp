#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace clew {

/// An open file. Reads and writes name their place, so threads may share one.
class Descriptor {
 public:
  Descriptor() = default;
  /// `number` may be -1, for a file that could not be opened.
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }

  /// These return an errno, or 0. A file that ends too soon gives ENODATA.
  [[nodiscard]] int read_at(std::uint64_t offset, std::span<std::uint8_t> bytes) const;
  /// Past `ulimit -f` it gives EFBIG, where the kernel would end the process.
  [[nodiscard]] int write_at(std::uint64_t offset, std::span<const std::uint8_t> bytes) const;

 private:
  int number_ = -1;
};

}  // namespace clew
