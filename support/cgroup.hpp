#pragma once

// The limits that a container or a service manager sets. `root` is where /proc and /sys are found.

#include <cstdint>
#include <filesystem>

namespace clew {

/// How many more bytes this process can take before a cgroup that it is in kills or throttles it.
/// The largest number if none would.
[[nodiscard]] std::uint64_t free_bytes_in_cgroups(const std::filesystem::path& root = "/");

/// The fewest threads that can use up this process's quota of CPU time, but no more than `cores`.
[[nodiscard]] unsigned cores_within_quota(unsigned cores, const std::filesystem::path& root = "/");

}  // namespace clew
