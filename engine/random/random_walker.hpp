#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "engine/random/walk.hpp"

namespace clew {

/// Gives just the walks of walk_plainly(), but fast.
class RandomWalker {
 public:
  /// `rules` must outlive this.
  explicit RandomWalker(const WalkRules& rules);
  RandomWalker(const RandomWalker&) = delete;
  RandomWalker& operator=(const RandomWalker&) = delete;
  ~RandomWalker();

  /// Calls `take(run, walk)` for each of the `count` runs from `first`, in any order. Safe from any thread.
  void walk(std::uint64_t seed, std::uint64_t first, std::uint64_t count,
            const std::function<void(std::uint64_t run, const Walk& walk)>& take) const;

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace clew
