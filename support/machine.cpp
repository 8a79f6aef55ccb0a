#include "support/machine.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace clew {
namespace {

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

// Numbers from the files of /proc and /sys. Each is missing if the file is, or has a word in its place.
std::optional<std::uint64_t> number_in(const std::filesystem::path& file) {
  std::uint64_t number = 0;
  if (std::ifstream(file) >> number) return number;
  return std::nullopt;
}

std::optional<std::uint64_t> number_after(const std::string& label, const std::filesystem::path& file) {
  std::ifstream in(file);
  std::uint64_t number = 0;
  for (std::string word; in >> word;) {
    if (word == label && in >> number) return number;
  }
  return std::nullopt;
}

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

std::uint64_t resident_bytes() {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

std::uint64_t peak_resident_bytes() { return number_after("VmHWM:", "/proc/self/status").value_or(0) * 1024; }

void return_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void return_program_pages() {
  std::ifstream mappings("/proc/self/smaps");
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  bool is_code = false;
  for (std::string line; std::getline(mappings, line);) {
    std::istringstream words(line);
    std::string word;
    if (line.find('-') < line.find(' ')) {
      char dash = 0;
      words >> std::hex >> begin >> dash >> end >> word;
      is_code = (word == "r-xp" || word == "r--p") && line.find(" /") != std::string::npos;
    } else if (std::uint64_t changed = 0;
               is_code && line.starts_with("Anonymous:") && words >> word >> changed && changed == 0) {
      // No page differs from the file, so each comes back as it was.
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      madvise(reinterpret_cast<void*>(begin), end - begin, MADV_DONTNEED);
    }
  }
}

std::uint64_t free_address_space() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
  const std::uint64_t mapped = number_after("VmSize:", "/proc/self/status").value_or(0) * 1024;
  return limit.rlim_cur - std::min<std::uint64_t>(limit.rlim_cur, mapped);
}

std::uint64_t free_bytes(const std::filesystem::path& root) {
  const auto kibibytes = number_after("MemAvailable:", root / "proc/meminfo");
  std::uint64_t least = kibibytes ? *kibibytes * 1024 : kUnlimited;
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
