#include "support/machine_memory.hpp"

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

namespace clew {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

std::optional<std::uint64_t> number_in(const fs::path& file) {
  std::uint64_t number = 0;
  if (std::ifstream(file) >> number) return number;
  return std::nullopt;
}

std::optional<std::uint64_t> number_after(const std::string& label, const fs::path& file) {
  std::ifstream in(file);
  std::uint64_t number = 0;
  for (std::string word; in >> word;) {
    if (word == label && in >> number) return number;
  }
  return std::nullopt;
}

struct CgroupFiles {
  const char* mount;
  const char* limit;
  const char* usage;
  const char* idle_cache;
  const char* busy_cache;
};
constexpr CgroupFiles kVersion1{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                                "total_inactive_file", "total_active_file"};
constexpr CgroupFiles kVersion2{"sys/fs/cgroup", "memory.max", "memory.current", "inactive_file",
                                "active_file"};

// A limit on any ancestor binds too, and inside a container only the topmost folder may exist.
std::uint64_t free_in_cgroup(const fs::path& root, const CgroupFiles& files, fs::path group) {
  std::uint64_t least = kUnlimited;
  for (;; group = group.parent_path()) {
    const fs::path folder = root / files.mount / group;
    if (const auto limit = number_in(folder / files.limit)) {
      const std::uint64_t usage = number_in(folder / files.usage).value_or(0);
      const std::uint64_t cache = number_after(files.idle_cache, folder / "memory.stat").value_or(0) +
                                  number_after(files.busy_cache, folder / "memory.stat").value_or(0);
      least = std::min(least, *limit - std::min(*limit, usage - std::min(usage, cache)));
    }
    if (group.empty()) return least;
  }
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

std::uint64_t free_bytes(const fs::path& root) {
  const auto kibibytes = number_after("MemAvailable:", root / "proc/meminfo");
  std::uint64_t least = kibibytes ? *kibibytes * 1024 : kUnlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    if (!controllers.empty() && controllers.find("memory") == std::string::npos) continue;
    const CgroupFiles& files = controllers.empty() ? kVersion2 : kVersion1;
    least = std::min(least, free_in_cgroup(root, files, fs::path(group).relative_path()));
  }
  return least;
}

}  // namespace clew
