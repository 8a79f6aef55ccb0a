#pragma once

// Compilers emit x86's prefetch for writing only when told to assume a newer processor, so it is chosen here,
// at run time.

#include <cstdint>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace clew {

#if defined(__x86_64__)
[[nodiscard]] inline bool can_prefetch_for_writing() {
  static const bool kCan = [] {
    unsigned unused = 0;
    unsigned features = 0;
    return __get_cpuid(0x80000001, &unused, &unused, &features, &unused) != 0 && (features & bit_PRFCHW) != 0;
  }();
  return kCan;
}
inline void prefetch_for_writing(const std::uint64_t& word) { asm volatile("prefetchw %0" : : "m"(word)); }
#else
[[nodiscard]] inline bool can_prefetch_for_writing() { return true; }
inline void prefetch_for_writing(const std::uint64_t& word) { __builtin_prefetch(&word, 1); }
#endif

}  // namespace clew
