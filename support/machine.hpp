#pragma once

// What this process uses of the machine, and what the machine or a container allows it.

#include <cstdint>
#include <filesystem>

namespace clew {

/// Bytes of this process that are in memory now, and the most that have been.
[[nodiscard]] std::uint64_t resident_bytes();
[[nodiscard]] std::uint64_t peak_resident_bytes();

/// Gives the kernel what the allocator has kept of the memory that was freed.
void return_freed_memory();
/// The same for the code that has run so far, of which a search needs little.
void return_program_pages();
/// How many more bytes `ulimit -v` lets this process map.
[[nodiscard]] std::uint64_t free_address_space();

/// How many more bytes this process can take before the machine, or any cgroup that it is in, runs out.
/// `root` is where /proc and /sys are found.
[[nodiscard]] std::uint64_t free_bytes(const std::filesystem::path& root = "/");

/// The fewest threads that can use up this process's quota of CPU time, but no more than `cores`.
[[nodiscard]] unsigned cores_within_quota(unsigned cores, const std::filesystem::path& root = "/");

}  // namespace clew
