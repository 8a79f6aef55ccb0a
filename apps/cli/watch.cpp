#include "apps/cli/watch.hpp"

#include <sys/stat.h>

#include <array>
#include <chrono>
#include <thread>

#include "apps/cli/messages.hpp"

namespace clew::cli {
namespace {

// Polling by name sees a save however the editor makes it, and works on shared folders, where inotify does
// not.
constexpr std::chrono::milliseconds kPause(80);

using Stamp = std::array<std::int64_t, 4>;

/// All zero for a file that is missing.
std::vector<Stamp> stamps_of(const std::vector<std::string>& paths) {
  std::vector<Stamp> stamps;
  for (const std::string& path : paths) {
    struct stat status {};
    (void)stat(path.c_str(), &status);
    stamps.push_back({static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
                      status.st_ctim.tv_nsec});
  }
  return stamps;
}

}  // namespace

int watch(const std::function<std::vector<std::string>()>& paths, const std::atomic<int>& interrupts,
          const std::function<int()>& check) {
  for (;;) {
    // Taken first, so that a save during the check is not missed.
    const std::vector<Stamp> checked = stamps_of(paths());
    const int code = check();
    if (interrupts.load() == 0) tell("\nWatching for changes. Ctrl-C stops.\n");
    // A file must have stopped changing, or half of a save would be read.
    for (std::vector<Stamp> last = checked;;) {
      if (interrupts.load() > 0) return code;
      std::this_thread::sleep_for(kPause);
      std::vector<Stamp> now = stamps_of(paths());
      if (now != checked && now == last) break;
      last = std::move(now);
    }
    tell("\n");
  }
}

}  // namespace clew::cli
