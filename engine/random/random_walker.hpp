#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "engine/random/walk.hpp"

namespace clew {

/// Gives just the walks of walk_plainly(), but fast.
class Wanderer {
 public:
  /// `rules` must outlive this.
  explicit Wanderer(const WalkRules& rules);
  Wanderer(const Wanderer&) = delete;
  Wanderer& operator=(const Wanderer&) = delete;
  ~Wanderer();

  /// Calls `take(run, walk)` for each of the `count` runs from `first`, in any order. Safe from any thread.
  void walk(std::uint64_t seed, std::uint64_t first, std::uint64_t count,
            const std::function<void(std::uint64_t run, const Walk& walk)>& take) const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace clew
