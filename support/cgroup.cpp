#include "support/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>
#include <vector>

#include "support/kernel_files.hpp"
#include "support/text.hpp"

namespace clew {
namespace {

struct Cgroup {
  std::filesystem::path folder;
  bool is_version_1 = false;
};

// A limit on any ancestor binds too, and inside a container only the topmost folder may exist.
std::vector<Cgroup> cgroups_for(const std::string& controller, const std::filesystem::path& root) {
  std::vector<Cgroup> found;
  std::ifstream lines(root / "proc/self/cgroup");
  for (std::string id, controllers, name;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, name);) {
    const bool is_version_1 = !controllers.empty();
    if (is_version_1 && std::ranges::count(split(controllers, ','), controller) == 0) continue;
    const std::filesystem::path mount = root / "sys/fs/cgroup" / (is_version_1 ? controller : "");
    for (auto group = std::filesystem::path(name).relative_path();; group = group.parent_path()) {
      found.push_back({mount / group, is_version_1});
      if (group.empty()) break;
    }
  }
  return found;
}

/// Without the file cache, which the kernel gives up when it must.
std::uint64_t bytes_held_in(const Cgroup& group) {
  const std::uint64_t usage =
      number_in(group.folder / (group.is_version_1 ? "memory.usage_in_bytes" : "memory.current")).value_or(0);
  const std::string prefix = group.is_version_1 ? "total_" : "";
  const std::uint64_t cache =
      number_after(prefix + "inactive_file", group.folder / "memory.stat").value_or(0) +
      number_after(prefix + "active_file", group.folder / "memory.stat").value_or(0);
  return usage - std::min(usage, cache);
}

}  // namespace

std::uint64_t free_bytes_in_cgroups(const std::filesystem::path& root) {
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  for (const Cgroup& group : cgroups_for("memory", root)) {
    // Past memory.high nothing is killed, but the process is slowed almost to a halt.
    for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      if (const auto limit = number_in(group.folder / file))
        least = std::min(least, *limit - std::min(*limit, bytes_held_in(group)));
    }
  }
  return least;
}

unsigned cores_within_quota(unsigned cores, const std::filesystem::path& root) {
  for (const Cgroup& group : cgroups_for("cpu", root)) {
    // No quota is "max" in version 2, and -1 in version 1.
    std::int64_t quota = 0;
    std::int64_t period = 0;
    if (group.is_version_1) {
      std::ifstream(group.folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(group.folder / "cpu.cfs_period_us") >> period;
    } else {
      std::ifstream(group.folder / "cpu.max") >> quota >> period;
    }
    if (quota > 0 && period > 0)
      cores = static_cast<unsigned>(std::min<std::int64_t>(cores, (quota - 1) / period + 1));
  }
  return cores;
}

}  // namespace clew
