#include "support/machine.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <sstream>
#include <string>

#include "support/cgroup.hpp"
#include "support/kernel_files.hpp"

namespace clew {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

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
  return std::min(kibibytes ? *kibibytes * 1024 : kUnlimited, free_bytes_in_cgroups(root));
}

}  // namespace clew
