#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace clew {

/// Zeroed memory straight from the kernel, on huge pages once it is large.
///
/// Untouched pages cost nothing, and growth moves page tables instead of copying bytes.
/// Throws std::bad_alloc when the kernel refuses.
class Pages {
 public:
  Pages() = default;
  Pages(Pages&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), bytes_(std::exchange(other.bytes_, 0)) {}
  Pages& operator=(Pages other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Pages();

  /// Makes room for at least `bytes`, keeping the contents. The address may change.
  void grow(std::size_t bytes);
  /// From now on, touching a byte takes only a small page.
  void avoid_huge_pages();
  /// Gives back the whole pages from `begin` up to `end`. They read as zero again.
  void release(std::size_t begin, std::size_t end);
  [[nodiscard]] void* data() const { return data_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

/// An array on Pages, for types whose empty value is all zero bits.
template <class T>
requires std::is_trivially_copyable_v<T>
class PageArray {
 public:
  PageArray() = default;
  explicit PageArray(std::size_t count) { grow(count); }

  void grow(std::size_t count) { pages_.grow(count * sizeof(T)); }
  [[nodiscard]] T* data() const { return static_cast<T*>(pages_.data()); }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  Pages pages_;
};

}  // namespace clew
