#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

namespace clew::cli {

/// Calls `check` now, and again whenever one of the files that `paths` lists is saved, until there is an
/// interrupt. Returns the last exit code.
int watch(const std::function<std::vector<std::string>()>& paths, const std::atomic<int>& interrupts,
          const std::function<int()>& check);

}  // namespace clew::cli
