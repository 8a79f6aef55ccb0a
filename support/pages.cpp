#include "support/pages.hpp"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <new>

namespace clew {
namespace {

constexpr std::size_t kPage = 4096;
constexpr std::size_t kHugePage = std::size_t{2} << 20;

std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

char* map(std::size_t bytes) {
  void* data =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (data == MAP_FAILED) throw std::bad_alloc();
  return static_cast<char*>(data);
}

// Older kernels do not align a mapping, and only an aligned one gets huge pages throughout.
char* map_huge(std::size_t bytes) {
  char* raw = map(bytes + kHugePage);
  const auto address = reinterpret_cast<std::uintptr_t>(raw);
  const std::size_t lead = round_up(address, kHugePage) - address;
  if (lead > 0) munmap(raw, lead);
  munmap(raw + lead + bytes, kHugePage - lead);
  madvise(raw + lead, bytes, MADV_HUGEPAGE);
  return raw + lead;
}

}  // namespace

Pages::~Pages() {
  if (data_ != nullptr) munmap(data_, bytes_);
}

void Pages::grow(std::size_t bytes) {
  if (bytes <= bytes_) return;
  const bool huge = bytes >= kHugePage;
  Pages larger;
  const std::size_t rounded = round_up(bytes, huge ? kHugePage : kPage);
  larger.data_ = huge ? map_huge(rounded) : map(rounded);
  larger.bytes_ = rounded;
  if (bytes_ >= kHugePage) {
    if (mremap(data_, bytes_, rounded, MREMAP_MAYMOVE | MREMAP_FIXED, larger.data_) == MAP_FAILED) {
      throw std::bad_alloc();
    }
    data_ = nullptr;
  } else if (bytes_ > 0) {
    std::memcpy(larger.data_, data_, bytes_);
  }
  *this = std::move(larger);
}

void Pages::avoid_huge_pages() {
  if (bytes_ >= kHugePage) madvise(data_, bytes_, MADV_NOHUGEPAGE);
}

void Pages::release(std::size_t begin, std::size_t end) {
  const std::size_t first = round_up(begin, kPage);
  if (first + kPage <= end)
    madvise(static_cast<char*>(data_) + first, (end - first) / kPage * kPage, MADV_DONTNEED);
}

}  // namespace clew
